#!lua flags=allow-oom
-- One batch of writes, as write.py defines them. It runs on a full Redis too, so that races can end
-- and sweeps can make room; the server then accepts nothing new.

local call = redis.call
local keys, channels, process, outage_record, longest_gap, most_counted, lease, replicas, doubted,
  number, writes, renew, claim_up_to, appends, earliest, marker, unsubscribed =
  unpack(cmsgpack.unpack(ARGV[1]))
local clock, gates, jobs, claims = keys .. 'clock', keys .. 'gates', keys .. 'jobs', keys .. 'claims'
local RECEIPT_SECONDS = 30 * 24 * 3600

-- A process has one batch in flight, so its last receipt is all that a repeat can ask for. An
-- older number is a copy that was held up on a connection the process has since given up on.
local last = keys .. 'receipt:' .. process
local last_number, last_receipt = unpack(call('HMGET', last, 'number', 'receipt'))
local missed = number - 1 - (last_number or 0)
if missed > 0 or doubted then
  -- Something confirmed is gone, so players may have seen cards beyond what is kept: an outage.
  call('SET', keys .. 'record:' .. outage_record, call('HGET', clock, 'now') or 0)
  return nil
elseif missed < 0 then
  -- WAIT covers only what its own connection has written.
  call('EXPIRE', last, RECEIPT_SECONDS)
  return last_receipt
end

local time = call('TIME')
local wall = time[1] * 1000 + math.floor(time[2] / 1000)
local ticked = call('HMGET', clock, 'now', 'wall')
local now, gap = tonumber(ticked[1] or 0), wall - tonumber(ticked[2] or 0)
if math.abs(gap) <= longest_gap then
  now = now + math.max(gap, 0)
elseif now > 0 then
  now = now + math.max(math.min(gap, most_counted), 0)
  call('SET', keys .. 'record:' .. outage_record, string.format('%d', now))
end
now = math.max(now, earliest)
call('HSET', clock, 'now', now, 'wall', wall, 'replicas', replicas)
local stamp = struct.pack('>I6', now)

-- Which of these channels another process listens to. The writer is itself a listener of all but
-- the `unsubscribed`, for as long as the connection that also listens to `marker` lasts.
local function heard_elsewhere(names)
  local asked, found = {}, {}
  local markers = call('PUBSUB', 'NUMSUB', channels .. marker, channels .. 'marker/all')
  local own, all = markers[2], markers[4]
  if own == all then
    return found
  end
  for i, name in ipairs(names) do
    asked[i] = channels .. name
  end
  local counts = call('PUBSUB', 'NUMSUB', unpack(asked))
  for i, name in ipairs(names) do
    found[name] = counts[2 * i] > (unsubscribed[name] and 0 or own)
  end
  return found
end

local function publish(channel, news, notice)
  -- A right that was just taken away must not stop the batch halfway.
  redis.pcall('PUBLISH', channels .. channel, process .. cmsgpack.pack({ now, news, notice }))
end

local function append_all()
  -- They come as four lists, which spares making a table for each.
  local gate_of, log_of, version_of, content_of = unpack(appends)
  local shuts, wanted = call('HMGET', gates, unpack(gate_of)), heard_elsewhere(gate_of)
  local logs, news, refused = keys .. 'log:', {}, {}
  for i = 1, #gate_of do
    local gate, log, version, content = gate_of[i], log_of[i], version_of[i], content_of[i]
    if tonumber(shuts[i] or 0) <= now then
      refused[#refused + 1] = { i - 1, 'gate' }
    -- Pushing tells the length, and taking back the rare mistake is cheaper than always asking.
    elseif call('RPUSH', logs .. log, stamp .. content) ~= version + 1 then
      call('RPOP', logs .. log)
      refused[#refused + 1] = { i - 1, 'version' }
    elseif wanted[gate] then
      news[gate] = news[gate] or {}
      table.insert(news[gate], { log, version, { content } })
    end
  end
  for channel, appended in pairs(news) do
    publish(channel, appended, '')
  end
  return refused
end

local function refusal(claim, gate, expect, holds)
  if claim[1] and call('HGET', claims, claim[1]) ~= claim[2] then
    return 'claim'
  end
  if gate ~= '' and tonumber(call('HGET', gates, gate) or 0) <= now then
    return 'gate'
  end
  for log, version in pairs(expect) do
    if call('LLEN', keys .. 'log:' .. log) ~= version then
      return 'version'
    end
  end
  for key, content in pairs(holds) do
    if (call('GET', keys .. 'record:' .. key) or '') ~= content then
      return 'record'
    end
  end
end

local function schedule(job, due)
  call('ZADD', jobs, due, job)
  call('HDEL', claims, job)
end

local function change(claim, additions, erased_logs, records, listed, ranked, unlisted, shutting,
                      delays, times, hearers, notice)
  local versions, news = {}, {}
  for i, append in ipairs(additions) do
    local log, contents, length = append[1], append[2], 0
    for _, content in ipairs(contents) do
      length = call('RPUSH', keys .. 'log:' .. log, stamp .. content)
    end
    versions[i] = length - #contents
    news[i] = { log, versions[i], contents }
  end
  for _, log in ipairs(erased_logs) do
    call('DEL', keys .. 'log:' .. log)
  end
  for key, content in pairs(records) do
    if content == '' then
      call('DEL', keys .. 'record:' .. key)
    else
      call('SET', keys .. 'record:' .. key, content)
    end
  end
  for _, pair in ipairs(listed) do
    call('ZADD', keys .. 'index:' .. pair[1], call('HINCRBY', clock, 'position', 1), pair[2])
  end
  for _, entry in ipairs(ranked) do
    call('ZADD', keys .. 'index:' .. entry[1], entry[3], entry[2])
  end
  for _, pair in ipairs(unlisted) do
    call('ZREM', keys .. 'index:' .. pair[1], pair[2])
  end
  for gate, within in pairs(shutting) do
    if within == 0 then
      call('HDEL', gates, gate)
    else
      call('HSET', gates, gate, math.min(now + within, call('HGET', gates, gate) or math.huge))
      -- Redis keeps a small hash as a list, which every move would search from its start. A long
      -- value makes it a table, and it stays one.
      call('HSET', gates, '', string.rep(' ', 100))
      call('HDEL', gates, '')
    end
  end
  if claim[1] then
    call('ZREM', jobs, claim[1])
    call('HDEL', claims, claim[1])
  end
  for job, delay in pairs(delays) do
    schedule(job, now + delay)
  end
  for job, due in pairs(times) do
    schedule(job, due)
  end
  for channel, wanted in pairs(hearers[1] and heard_elsewhere(hearers) or {}) do
    if wanted then
      publish(channel, news, notice)
    end
  end
  return versions
end

local refused = appends[1] and append_all() or {}
local outcomes = {}
for i, write in ipairs(writes) do
  outcomes[i] = refusal(unpack(write, 1, 4)) or change(write[1], unpack(write, 5, 15))
end

for _, claim in ipairs(renew) do
  if call('HGET', claims, claim[1]) == claim[2] then
    call('ZADD', jobs, now + lease, claim[1])
  end
end

local function next_due()
  return tonumber(call('ZRANGE', jobs, 0, 0, 'WITHSCORES')[2] or -1)
end

local claimed, due = {}, next_due()
if claim_up_to > 0 and due >= 0 and due <= now then
  claimed = call('ZRANGE', jobs, '-inf', now, 'BYSCORE', 'LIMIT', 0, claim_up_to)
  for _, job in ipairs(claimed) do
    call('ZADD', jobs, now + lease, job)
    call('HSET', claims, job, process .. ':' .. number)
  end
  due = next_due()
end

local receipt = cmsgpack.pack({ now, wall, outcomes, claimed, due, refused })
call('HSET', last, 'number', number, 'receipt', receipt)
if not last_number or number % 1000 == 0 then
  call('EXPIRE', last, RECEIPT_SECONDS)
end
return receipt
