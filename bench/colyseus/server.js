// Serves the room on a free loopback port, and prints its address.

import { defineRoom, defineServer } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";

import { RaceRoom } from "./race-room.js";

const transport = new WebSocketTransport();
await defineServer({ transport, rooms: { race: defineRoom(RaceRoom) }, greet: false }).listen(
  0,
  "127.0.0.1",
);
console.log(`Colyseus is running at http://127.0.0.1:${transport.server.address().port}`);
