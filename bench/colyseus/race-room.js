// A race as a Colyseus room: an ack for each move, and everyone's counts to all who are in it.
// It holds no cards, judges nothing and stores nothing.

import { Room } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";

// compare/colyseus.py finds `moves` by its place, which is first.
const Row = schema(
  { moves: t.number(), foundation: t.number(), score: t.number(), name: t.string() },
  "Row",
);
const Race = schema({ players: t.map(Row) }, "Race");

export class RaceRoom extends Room {
  state = new Race();
  patchRate = 100;

  messages = {
    move: (client, { seq, move }) => {
      const row = this.state.players.get(client.sessionId);
      if (seq !== row?.moves + 1) {
        client.send("reject", { seq });
        return;
      }
      row.moves = seq;
      if (move === "R") {
        row.foundation = row.score = 0;
      } else if (move.endsWith(">F")) {
        row.foundation += 1;
        row.score += 10;
      }
      client.send("ack", { seq });
    },
  };

  onJoin(client, { name }) {
    // A spectator gives no name.
    if (name) {
      this.state.players.set(client.sessionId, new Row({ moves: 0, foundation: 0, score: 0, name }));
    }
  }

  onLeave(client) {
    this.state.players.delete(client.sessionId);
  }
}
