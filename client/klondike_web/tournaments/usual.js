/** What the server takes a blank setting to mean, in seconds. A test holds these to the engine's. */

export const USUAL_DELAY = 60;
export const NO_SHOW = 60;
export const NO_SHOW_IN_PERSON = 180;
