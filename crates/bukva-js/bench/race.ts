// Times two contenders by turns on the same inputs, and prints a row of a table.

type Contender<T> = (input: T) => unknown;

/** Mean microseconds for an input. */
interface Row {
  count: number;
  ours: number;
  rival: number;
}

const ROUNDS = 5;
/** A rival that takes seconds over its inputs runs this many rounds only. */
const SLOW_ROUNDS = 2;
const LEAST_MILLISECONDS = 60;

/** Microseconds for an input, over as many passes as fill a round. */
export function time<T>(inputs: T[], run: Contender<T>): number {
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
export function race<T>(name: string, inputs: T[], ours: Contender<T>, rival: Contender<T>): Row {
  let [best, rivalsBest] = [Infinity, Infinity];
  for (let round = 0; round < ROUNDS; round++) {
    best = Math.min(best, time(inputs, ours));
    const isSlow = rivalsBest * inputs.length > 500_000;
    if (round < SLOW_ROUNDS || !isSlow) rivalsBest = Math.min(rivalsBest, time(inputs, rival));
  }
  return printRow(name, { count: inputs.length, ours: best, rival: rivalsBest });
}

/** The mean over all the inputs of some races. */
export function printTotal(name: string, rows: Row[]): void {
  const sum = (part: (row: Row) => number) => rows.reduce((all, row) => all + part(row), 0);
  const count = sum((row) => row.count);
  const mean = (side: "ours" | "rival") => sum((row) => row[side] * row.count) / count;
  printRow(name, { count, ours: mean("ours"), rival: mean("rival") });
}

function printRow(name: string, row: Row): Row {
  const figures = [row.ours, row.rival, row.rival / row.ours];
  const rounded = figures.map((figure) => Number(figure.toPrecision(3)));
  console.log(`| ${name} | ${row.count} | ${rounded.join(" | ")}x |`);
  return row;
}
