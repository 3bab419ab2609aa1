// Draws the lines that compare.mjs prints as a bar chart.
// usage: node test/bench/compare.mjs | node test/bench/chart.mjs > docs/performance.svg
import { readFileSync } from "node:fs";

const [WIDTH, LEFT, RIGHT, BAR, GAP, TOP] = [720, 110, 120, 16, 18, 40];
const COLOURS = { Millrace: "#0b6bcb", DuckDB: "#9aa3ad", Spark: "#5c6670" };

const results = readFileSync(0, "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const groups = results.map(({ workload, seconds }) => ({
  workload,
  bars: {
    Millrace: seconds.millrace,
    DuckDB: seconds.duckdb,
    Spark: Math.min(seconds["spark-rdd"] ?? Infinity, seconds["spark-sql"] ?? Infinity),
  },
}));
const scale = (WIDTH - LEFT - RIGHT) / Math.max(...groups.flatMap(({ bars }) => Object.values(bars)));
const groupHeight = 3 * BAR + GAP;

const shapes = groups.flatMap(({ workload, bars }, group) => {
  const top = TOP + group * groupHeight;
  const rows = Object.entries(bars).map(([system, seconds], row) => {
    const [y, length] = [top + row * BAR, Math.round(seconds * scale)];
    return `<rect x="${LEFT}" y="${y}" width="${length}" height="${BAR - 3}" fill="${COLOURS[system]}"/>
<text x="${LEFT + length + 6}" y="${y + BAR - 5}">${system} ${seconds.toFixed(1)}</text>`;
  });
  return [
    `<text x="${LEFT - 10}" y="${top + 2 * BAR - 5}" text-anchor="end" font-weight="bold">${workload}</text>`,
    ...rows,
  ];
});

const title = `Seconds for ${results[0].megabytes} MB; shorter is better`;
console.log(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${TOP + groups.length * groupHeight}" font-family="sans-serif" font-size="12" fill="#1f2328">
<title>${title}</title>
<rect width="100%" height="100%" fill="#fff"/>
<text x="${LEFT}" y="22" font-size="14" font-weight="bold">${title}</text>
${shapes.join("\n")}
</svg>`);
