import { assign, createMachine } from "xstate";

export function downloader(url: string, fetchText: (url: string) => Promise<string>) {
  return createMachine({
    initial: "loading",
    context: { tries: 0, text: "", problem: "" },
    states: {
      loading: {
        entry: assign({ tries: (context) => context.tries + 1 }),
        invoke: {
          src: () => fetchText(url),
          onDone: { target: "done", actions: assign({ text: (_, event) => event.data }) },
          onError: [
            { cond: (context) => context.tries < 3, target: "waiting" },
            { target: "failed", actions: assign({ problem: (_, event) => (event.data as Error).message }) },
          ],
        },
      },
      waiting: { after: { 1000: "loading" } },
      done: { type: "final" },
      failed: { type: "final" },
    },
  });
}
