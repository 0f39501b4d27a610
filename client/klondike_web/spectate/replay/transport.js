/** A replay's controls: play, step and speed, and the lead graph as the scrubber. */

import { fill, h } from "../../common/dom.js";
import { icon } from "../../common/icons.js";
import { clock } from "../../common/words.js";
import { LeadGraph } from "../graph.js";

/** @import {IconName} from "../../common/icons.js" */
/** @import {Timeline} from "./timeline.js" */

export const SPEEDS = [0.5, 1, 2, 4, 8, 16];
const PAGE_MS = 10_000;
/** A hidden tab draws no frames; on return the replay goes on from where it was. */
const LONGEST_FRAME_MS = 500;

export class Transport {
  playing = false;
  /** Whether face-down cards are shown. */
  peek = false;
  /** @type {string | null} Whose moves the step buttons go by; null for anyone's. */
  #chosen = null;
  #graph = new LeadGraph();
  #playhead = h("div", { class: "playhead" });
  #frame = 0;
  #timeline;
  #onChange;
  #scrubber;
  #play;
  #speed;

  /**
   * @param {Timeline} timeline
   * @param {(moved: boolean) => void} onChange `moved` unless only the look of the position changed.
   */
  constructor(timeline, onChange) {
    this.#timeline = timeline;
    this.#onChange = onChange;
    this.#scrubber = h("input", {
      type: "range",
      max: timeline.duration,
      "aria-label": "Time",
      oninput: () => this.#go(() => timeline.seek(this.#scrubber.valueAsNumber)),
    });
    this.#graph.plot.append(this.#playhead, this.#scrubber);
    this.#speed = h(
      "select",
      { "aria-label": "Speed" },
      SPEEDS.map((speed) => h("option", { value: speed, selected: speed === 1 }, `${speed}×`)),
    );
    this.#play = this.#button("play", "Play", " ", "gold");
    const peek = h("input", {
      type: "checkbox",
      onchange: () => {
        this.peek = peek.checked;
        onChange(false);
      },
    });
    this.element = h(
      "section",
      { class: "transport felt", "aria-label": "Playback" },
      this.#graph.element,
      h(
        "div",
        { class: "keys" },
        this.#button("first", "Start", "Home"),
        this.#button("back", "Previous move", "ArrowLeft"),
        this.#play,
        this.#button("forward", "Next move", "ArrowRight"),
        this.#button("last", "End", "End"),
        this.#speed,
        h("label", { title: "Hidden cards" }, peek, icon("eye"), h("span", {}, "Hidden cards")),
      ),
    );
    this.choose(null);
  }

  /** @param {string | null} id */
  choose(id) {
    this.#chosen = id;
    const { duration, points } = this.#timeline;
    this.#graph.show(this.#timeline.standings(), points, {
      now: duration,
      span: duration,
      chosen: id,
    });
  }

  /** @param {number} [speed] One of SPEEDS. */
  play(speed) {
    if (speed) this.#speed.value = String(speed);
    if (this.#timeline.atEnd) this.#timeline.rewind();
    this.#setPlaying(true);
    /** @type {number | null} */
    let before = null;
    const tick = (/** @type {number} */ now) => {
      const passed = Math.min(now - (before ?? now), LONGEST_FRAME_MS);
      before = now;
      this.#timeline.seek(this.#timeline.time + passed * Number(this.#speed.value));
      if (this.#timeline.atEnd) this.pause();
      else this.#frame = requestAnimationFrame(tick);
      this.#onChange(true);
    };
    this.#frame = requestAnimationFrame(tick);
  }

  pause() {
    this.#setPlaying(false);
  }

  /**
   * Do what a key does.
   * @param {string} key
   * @returns {boolean} Whether it is one of the replay's keys.
   */
  press(key) {
    const timeline = this.#timeline;
    /** @type {Record<string, () => void>} */
    const jumps = {
      Home: () => timeline.rewind(),
      End: () => timeline.seek(timeline.duration),
      ArrowLeft: () => timeline.step(-1, this.#chosen),
      ArrowRight: () => timeline.step(1, this.#chosen),
      PageDown: () => timeline.seek(timeline.time + PAGE_MS),
      PageUp: () => timeline.seek(timeline.time - PAGE_MS),
    };
    if (key === " " && !this.playing) this.play();
    else if (key === " " || key in jumps) this.#go(jumps[key]);
    else return false;
    return true;
  }

  /** Move the playhead to the timeline's time. */
  show() {
    const { time, duration } = this.#timeline;
    this.#playhead.style.left = `${(time / duration) * 100}%`;
    this.#scrubber.valueAsNumber = time;
    this.#scrubber.setAttribute("aria-valuetext", `${clock(time)} of ${clock(duration)}`);
  }

  /** @param {() => void} [jump] */
  #go(jump) {
    this.pause();
    jump?.();
    this.#onChange(true);
  }

  /** @param {boolean} playing */
  #setPlaying(playing) {
    cancelAnimationFrame(this.#frame);
    if (playing === this.playing) return;
    this.playing = playing;
    this.#play.title = playing ? "Pause" : "Play";
    this.#play.setAttribute("aria-label", this.#play.title);
    fill(this.#play, icon(playing ? "pause" : "play"));
  }

  /**
   * @param {IconName} sign
   * @param {string} title
   * @param {string} key The key that does the same.
   */
  #button(sign, title, key, look = "quiet") {
    const attributes = {
      type: "button",
      title,
      "aria-label": title,
      "aria-keyshortcuts": key.trim() || "Space",
    };
    return h(
      "button",
      { ...attributes, class: `button square ${look}`, onclick: () => this.press(key) },
      icon(sign),
    );
  }
}
