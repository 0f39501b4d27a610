/** Who is playing: a guest, made when first needed, whose token this browser keeps. */

import { ApiError, api } from "./api.js";
import { recall, remember } from "./storage.js";

/** @import {Me} from "../community/protocol.js" */

const MANNERS =
  "Swift Lucky Bold Nimble Clever Brave Sunny Keen Merry Steady Plucky Golden Dapper Jolly Sly Cosmic";
const ANIMALS =
  "Otter Fox Lynx Heron Moose Marten Raven Hare Beaver Wolf Puffin Husky Caribou Falcon Badger Owl";

/** The player's name, or a suggestion that stays the same until they change it. */
export function myName() {
  const name = recall("name");
  if (typeof name === "string") return name;
  const suggestion = `${anyOf(MANNERS)} ${anyOf(ANIMALS)}`;
  remember("name", suggestion);
  return suggestion;
}

/** @returns {string | null} Null for someone who has never played here. */
export function savedToken() {
  const token = recall("token");
  return typeof token === "string" ? token : null;
}

/** @returns {Promise<string>} */
export async function myToken() {
  const saved = savedToken();
  if (saved) return saved;
  const { token } = await api("POST", "/api/players", { body: { name: myName() } });
  remember("token", token);
  return token;
}

/** For when the server no longer knows the token. The name is kept. */
export function forgetToken() {
  remember("token", null);
}

/** After which this browser is a stranger here. */
export function forgetPlayer() {
  forgetToken();
  remember("name", null);
}

/**
 * Play as this player from now on.
 * @param {{name: string, token: string}} player
 */
export function adopt({ name, token }) {
  remember("token", token);
  remember("name", name);
}

/** @returns {Promise<Me | null>} Null for someone who has never played here; no guest is made. */
export async function whoAmI() {
  const token = savedToken();
  if (!token) return null;
  try {
    const me = await api("GET", "/api/players/me", { token });
    remember("name", me.name);
    return me;
  } catch (error) {
    if (!(error instanceof ApiError && error.code === "bad_token")) throw error;
    forgetToken();
    return null;
  }
}

/**
 * Read something public, which shows more to a player whose token is good.
 * @param {string} path
 */
export function lookUp(path) {
  return api("GET", path, { token: savedToken() ?? undefined }).catch((error) => {
    if (!["bad_token", "signed_out", "banned"].includes(error.code)) throw error;
    return api("GET", path);
  });
}

/**
 * A request made as the player.
 * @param {Parameters<typeof api>[0]} method
 * @param {string} path
 * @param {unknown} [body]
 */
export async function signedIn(method, path, body) {
  try {
    return await api(method, path, { body, token: await myToken() });
  } catch (error) {
    if (!(error instanceof ApiError && error.code === "bad_token")) throw error;
    forgetToken();
    return api(method, path, { body, token: await myToken() });
  }
}

/**
 * Change the player's name.
 * @param {string} name
 */
export async function rename(name) {
  remember("name", (await signedIn("PATCH", "/api/players/me", { name })).name);
}

/** @param {string} words */
function anyOf(words) {
  const list = words.split(" ");
  return list[Math.floor(Math.random() * list.length)];
}
