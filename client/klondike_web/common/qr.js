/** QR codes, which the server draws. */

import { h } from "./dom.js";

const RETRY_MS = 2000;

/**
 * A link's QR code. The link goes in a request's body, so that no log of addresses holds its key.
 * @param {string} url One of this server's links.
 * @param {string} alt
 * @param {Promise<unknown>} [turn] It is not asked for until this settles.
 */
export function qrCode(url, alt, turn = Promise.resolve()) {
  const image = h("img", { class: "qr", alt, width: 240, height: 240 });
  const headers = { "Content-Type": "application/json" };
  const request = { method: "POST", headers, body: JSON.stringify({ url }) };
  const drawn = turn.then(async () => {
    while (image.isConnected && !image.src) {
      const drawing = await fetch("/api/qr", request)
        .then((answer) => (answer.ok ? answer.text() : null))
        .catch(() => null);
      if (drawing) image.src = `data:image/svg+xml,${encodeURIComponent(drawing)}`;
      else await new Promise((waited) => setTimeout(waited, RETRY_MS));
    }
  });
  return { image, drawn };
}
