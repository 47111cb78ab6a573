// Times two contenders by turns on the same inputs, and prints a row of a table.

type Contender<T> = (input: T) => unknown;

const ROUNDS = 5;
/** A rival that takes seconds over its inputs runs this many rounds only. */
const SLOW_ROUNDS = 2;
const LEAST_MILLISECONDS = 60;

/** Microseconds for an input, over as many passes as fill a round. */
function time<T>(inputs: T[], run: Contender<T>): number {
  const start = performance.now();
  let passes = 0;
  do {
    for (const input of inputs) run(input);
    passes++;
  } while (performance.now() - start < LEAST_MILLISECONDS);
  return ((performance.now() - start) * 1000) / passes / inputs.length;
}

export function printHeading(title: string): void {
  console.log(`\n## ${title}\n\n| Input | Count | bukva µs | Rival µs | Ratio |`);
  console.log("| --- | ---: | ---: | ---: | ---: |");
}

/** Each side's figure is its best round, which is one after the engine has optimised it. */
export function race<T>(name: string, inputs: T[], ours: Contender<T>, rival: Contender<T>): void {
  let [best, rivalsBest] = [Infinity, Infinity];
  for (let round = 0; round < ROUNDS; round++) {
    best = Math.min(best, time(inputs, ours));
    const isSlow = rivalsBest * inputs.length > 500_000;
    if (round < SLOW_ROUNDS || !isSlow) rivalsBest = Math.min(rivalsBest, time(inputs, rival));
  }
  const figures = [best, rivalsBest, rivalsBest / best].map((figure) =>
    Number(figure.toPrecision(3)),
  );
  console.log(`| ${name} | ${inputs.length} | ${figures.join(" | ")}x |`);
}
