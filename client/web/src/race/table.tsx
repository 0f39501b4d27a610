/** The game itself, from the countdown to the result. */

import "./rail.css";
import "./table.css";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Board } from "../board/board.tsx";
import type { BoardElement } from "../board/element.ts";
import { sound } from "../board/sounds.ts";
import { useHistoryState } from "../browser/history.ts";
import { preferences } from "../browser/preferences.ts";
import { clock, number } from "../locales/format.ts";
import { optional, t } from "../locales/index.ts";
import { useStore } from "../store.ts";
import { IconButton } from "../ui/button.tsx";
import { Brand, Notice } from "../ui/header.tsx";
import { isTouch, movingInWords } from "../ui/help.tsx";
import { useFocusOnOpen, useTicking, useTitle } from "../ui/hooks.ts";
import { openSettings } from "../ui/settings.tsx";
import { Phrases, Sentences } from "../ui/text.tsx";
import { announce } from "../ui/toast.tsx";
import { shownScore } from "../words/results.ts";
import { rulesInWords } from "../words/rules.ts";
import { linkInBrief } from "../words/timing.ts";
import { Banner, keepFocus, Tools } from "./controls.tsx";
import { Connection, Leaving } from "./notices.tsx";
import { Play } from "./play.ts";
import type { Race } from "./race.ts";
import { ResultCard } from "./result.tsx";
import { Rivals } from "./rivals.tsx";

const HURRY_SECONDS = 60;
const HELD_MS = 500;

export function Table({ race, review }: { race: Race; review: () => void }) {
  const { id, seat, result, alone, playing } = race;
  const { rules } = race.update!.settings;
  const [play, board] = [useMemo(() => new Play(race), []), useRef<BoardElement>(null)];
  const [putAside, setPutAside] = useHistoryState("resultPutAside", "");
  const aside = putAside === id;
  const covered = result !== null && !aside && !play.applauding && !(alone && race.movingOn);
  const lessons = playing || !seat ? play.lessons : [];
  const heading = useFocusOnOpen();
  useStore(preferences);
  useTitle(t("table.title"));
  useLayoutEffect(() => play.attach(board.current!), []);

  return (
    <div class="game-table felt" data-saved={seat?.pending.length === 0 ? "" : undefined}>
      <main inert={covered}>
        <h1 ref={heading} class="visually-hidden" tabIndex={-1}>
          {t("table.heading", { alone })}
        </h1>
        <Notice />
        <div class="board-area" data-teaching={lessons.join(" ")}>
          {!covered && (
            <Connection race={race}>
              <div class="coach pill">
                {lessons.includes("play") && <p>{movingInWords()}</p>}
                {lessons.includes("draw") && (
                  <p class="draw">{t("table.teachDraw", { touch: isTouch() })}</p>
                )}
              </div>
              <Leaving race={race} />
            </Connection>
          )}
          <Board element={board} label={t("table.cards")} class={playing ? "playable" : ""} />
          {!seat && !race.leisurely && <Countdown race={race} />}
        </div>
        <Banner play={play} showResult={aside && (() => setPutAside(""))} />
      </main>
      <div class="table-rail" inert={covered}>
        <header>
          <Brand href={race.toTournament ? undefined : "/"} />
          <Clock race={race} />
          <OwnFigures race={race} />
          <IconButton
            icon="sliders"
            label={t("settings.title")}
            onMouseDown={keepFocus}
            onClick={() => openSettings(rules)}
          />
        </header>
        {alone
          ? (
            <aside>
              <div class="stack">
                <h2>{t("race.rules")}</h2>
                <Sentences items={rulesInWords(rules)} />
              </div>
            </aside>
          )
          : <Rivals race={race} />}
        <Tools play={play} />
      </div>
      {covered && <ResultCard race={race} review={review} putAside={() => setPutAside(id)} />}
    </div>
  );
}

function OwnFigures({ race: { seat, update } }: { race: Race }) {
  const [{ rules }, moves] = [update!.settings, seat?.moves ?? 0];
  const { score = 0, recycles = 0 } = seat?.view ?? {};
  const figure = (value: string, unit: string) => (
    <div>
      <b>{value}</b> <small>{unit}</small>
    </div>
  );
  return (
    <div class="own-figures figures">
      {figure(number(moves), t("table.moves", { moves }))}
      {figure(number(shownScore(rules, score)), t("table.score"))}
      {rules.passes && figure(`${number(recycles + 1)}/${number(rules.passes)}`, t("table.pass"))}
    </div>
  );
}

function Clock({ race }: { race: Race }) {
  const { starts_at: start, ends_at: end, phase } = race.update!;
  const [own, latest] = [race.rows.get(race.me), useRef(-Infinity)];
  const now = () => {
    if (phase === "ended" && end !== null) return end;
    // It stands still for a refund, rather than go back.
    const counted = race.countedNow();
    if (counted > latest.current || counted < latest.current - HELD_MS) latest.current = counted;
    return Math.min(latest.current, end ?? Infinity);
  };
  const played = () => race.seat ? own?.time ?? now() - (start ?? now()) : 0;
  const link = own && !race.offline && linkInBrief(own);
  const elapsed = useTicking(() => Math.floor(played() / 1000));
  const left = useTicking(() =>
    phase === "running" && end !== null ? Math.ceil((end - now()) / 1000) : null
  );
  const hurry = left !== null && left <= HURRY_SECONDS;
  // The server may have stopped the clock, or a rival's win cut it short.
  const estimated = phase === "running" && (race.offline || !!race.seat?.stalled);
  useLayoutEffect(() => {
    if (hurry && left > 0) announce(t("table.secondsLeft", { left }));
  }, [hurry]);
  return (
    <div class={estimated ? "clock figures estimated" : "clock figures"}>
      <b role="timer" aria-label={t("table.time")}>{clock(elapsed * 1000)}</b>
      {left !== null && (
        <small class={hurry ? "hurry" : ""}>
          {estimated && left <= 0
            ? t("table.timeUp")
            : t("table.left", { estimated, time: clock(left * 1000) })}
        </small>
      )}
      {link && (
        <small class="link" title={t("refund.explained")}>
          <Phrases text={link} />
        </small>
      )}
    </div>
  );
}

function Countdown({ race }: { race: Race }) {
  const { starts_at: start, kind, rated, phase } = race.update!;
  const seconds = useTicking(() => Math.max(Math.ceil(((start ?? 0) - race.now()) / 1000), 0));
  const stakes = rated ? t("stakes.rated") : optional(`stakes.before.${kind}`);
  useLayoutEffect(() => {
    if (seconds > 0 && seconds <= 3) sound("tick");
  }, [seconds]);
  return phase === "ended" ? null : (
    <div class="countdown" role="timer" aria-live="assertive">
      <b key={seconds}>{seconds ? number(seconds) : t("table.go")}</b>
      {stakes && <p class="pill">{stakes}</p>}
    </div>
  );
}
