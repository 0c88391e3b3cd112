// Runs exported test vectors against an engine, with no Python, to the verdicts of `cardproof conform`.
//
// node run_vectors.mjs VECTORS COMMAND...
//
// The exit code is 0 if cases were checked and all passed, 1 after a failure, and 2 if none could be checked.

import { spawn } from "node:child_process";
import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { isDeepStrictEqual as same } from "node:util";

const PATIENCE = 1000 * (process.env.TIMEOUT ?? 5); // for a reply; three times as long for hello
const RESTARTS_IN_A_ROW = 4;

class Trouble extends Error {} // the reply is none, or cannot be read
class Unsupported extends Error {}

// Cards and moves, with their spelling taken out.

const SPECIALS = {
  MAH: /^(mah|mah?jong|ma|sparrow|bird|1)$/,
  DOG: /^(dog|hound)$/,
  PHX: /^(phx|ph|phoenix)$/,
  DRG: /^(drg|dr|dragon)$/,
  X: /^(x|joker)$/,
};
const SUIT_SIGNS = { "♣": "jc", "♠": "ss", "♦": "pd", "♥": "th" }; // in Tichu, and elsewhere
const VERBS = { "end-turn": "end", "pick-line": "strengthen" };

function card(name) {
  const word = String(name).toLowerCase().replace(/[ _-]/g, "");
  const special = Object.keys(SPECIALS).find((each) => SPECIALS[each].test(word));
  const [, rank, suit] = word.replace("10", "t").match(/^([2-9tjqka])(.?)$/) ?? [];
  return special ?? (rank ? rank.toUpperCase() + (SUIT_SIGNS[suit]?.[+!isTichu] ?? suit) : String(name));
}

const words = (text) => text.replace(/mah jong/gi, "mah").split(/[\s,]+/).filter(Boolean);
const rankOf = (value) => (/^[tjqka]$/i.test(value) ? 10 + "tjqka".indexOf(value.toLowerCase()) : Number(value));
const bare = (name) => (name.length === 2 ? name[0] : name);
const pile = (cards) => cards.map(card).sort();

function kindsOf(word) {
  const kinds = typeof word === "string" && header.kinds[word.toLowerCase().replace(/[^a-z]/g, "")];
  if (!Array.isArray(kinds)) throw new Trouble(`there is no kind ${JSON.stringify(word)}`);
  return kinds;
}

// A play of a climbing game as { cards, kinds, phoenix }, and any other move as { text }, without its seat.
function moveOf(entry, seat) {
  const climbs = Object.keys(header.kinds).length > 0;
  if (typeof entry === "string") {
    const text = entry.trim().replace(new RegExp(`^${seat} +(?=[a-z-]{3})`, "i"), "");
    if (!climbs || /^(pass|take|give|grand|decline|tichu|exchange)\b/i.test(text)) return { text: plain(text) };
    const [, kind, cards] = text.match(/^(?:play +)?(?:([^:]*):)?(.*)$/is);
    return moveOf({ kind, cards }, seat);
  }
  if (entry === null || typeof entry !== "object") throw new Trouble("a move is text, a list or an object");
  if (!climbs) {
    if (Array.isArray(entry)) return moveOf(entry.join(" "), seat);
    if (header.game !== "tower-siege" || !entry.type) return moveOf(entry.text ?? null, seat);
    const verb = entry.type.toLowerCase().replace("_", "-");
    return moveOf([VERBS[verb] ?? verb, entry.line ?? "", entry.cards ?? ""].flat().join(" "), seat);
  }
  const { cards, kind, type, text, phoenix } = Array.isArray(entry) ? { cards: entry } : entry;
  if (same(cards, []) || [type, kind].some((word) => /^pass$/i.test(word))) return { text: "pass" };
  if (cards == null || type === "exchange") return moveOf(text ?? null, seat);
  const named = words([cards].flat().join(" ")).map((word) => word.split("="));
  const names = pile(named.map(([name]) => name));
  const wild = names.includes("PHX") && (phoenix || named.find((each) => each[1])?.[1]);
  return { cards: names, kinds: kind == null ? null : kindsOf(kind), phoenix: wild ? rankOf(wild) : null };
}

function plain(text) {
  const [verb, ...rest] = words(text);
  if (header.game !== "tower-siege") return [verb, ...rest].join(" ").toLowerCase();
  return [verb, ...pile(rest)].join(" ").toLowerCase(); // the order of a move's cards is no part of it
}

// Replies against what is expected.

function covers({ needs }, right, meant) {
  const need = (index) => (needs ? needs[index] : index);
  const met = new Set(meant.flat().map(need));
  return right.every((_, index) => need(index) === null || met.has(need(index)));
}

const isVague = (right, indexes) =>
  header.conventions.phoenix === "stated" && new Set(indexes.map((index) => right[index].phoenix)).size > 1;

function listAgrees(step, entries) {
  const { seat } = step.request;
  const right = [...step.expect.moves, ...(step.other_moves ?? [])].map((move) =>
    move.type === "play" ? { ...move, cards: pile(move.cards) } : moveOf(move.text, seat),
  );
  const byKey = new Map();
  const key = (move) => move.cards?.map(bare).sort().join(" ") ?? move.text;
  right.forEach((move, index) => byKey.set(key(move), [...(byKey.get(key(move)) ?? []), index]));
  // Bare ranks name one play, however many the hand has of those ranks.
  const meant = entries
    .map((entry) => moveOf(entry, seat))
    .map((move) => (byKey.get(key(move)) ?? []).filter((index) => !move.cards || means(move, right[index])))
    .map((indexes) => indexes.filter((index) => same(right[index].cards, right[indexes[0]].cards)));
  return meant.every((indexes) => indexes.length > 0 && !isVague(right, indexes)) && covers(step, right, meant);
}

function means({ cards, kinds, phoenix }, play) {
  if (!cards.every((name) => play.cards.includes(name) || (isTichu && name.length === 1))) return false;
  if (isTichu && new Set(cards).size < cards.length && cards.every((name) => name.length > 1)) return false;
  const isFlush = isTichu && play.kind === "straight" && new Set(play.cards.map((name) => name.slice(1))).size === 1;
  return (kinds ? kinds.includes(play.kind) : !isFlush) && (phoenix === null || phoenix === play.phoenix);
}

function readingsAgree(step, readings) {
  const right = step.expect.readings;
  const meant = readings.map((reading) =>
    [...right.keys()].filter(
      (index) =>
        kindsOf(reading?.kind).includes(right[index].kind) &&
        ["rank", "phoenix"].every((name) => reading[name] == null || reading[name] === right[index][name]),
    ),
  );
  return meant.every((indexes) => indexes.length > 0 && !isVague(right, indexes)) && covers(step, right, meant);
}

function meaning(name, value) {
  if (name === "table" && header.unordered.includes(name)) {
    const cards = pile([value?.cards ?? value ?? []].flat());
    return same(cards, ["DOG"]) ? [] : cards; // it may lie anywhere once it is played
  }
  if (isTichu && name === "wish") return value ? rankOf(value) : null;
  if (!Array.isArray(value)) return typeof value === "string" ? card(value) : value;
  if (isTichu && name === "calls") return value.map((call) => String(call || "none").toLowerCase());
  const items = value.map((item) => meaning(name, item)).filter((item) => name !== "tricks" || item !== "DOG");
  return header.unordered.includes(name) && !items.some(Array.isArray) ? items.sort() : items;
}

function stateAgrees(rights, state, fields) {
  const given = Object.entries(state).map(([name, value]) => [name.toLowerCase().replace(/[ -]/g, "_"), value]);
  for (const [name] of given) if (!fields.has(name)) throw new Trouble(`a state has no field ${name}`);
  return rights.some((right) =>
    given.every(([name, value]) => !(name in right) || same(meaning(name, right[name]), meaning(name, value))),
  );
}

function agrees(step, reply, fields) {
  const { request, expect } = step;
  const field = (name, fits) => {
    if (!fits(reply[name])) throw new Trouble(`the reply to ${request.op} has no fit \`${name}\``);
    return reply[name];
  };
  if (request.op === "name") return readingsAgree(step, field("readings", Array.isArray));
  if (request.op === "list") return listAgrees(step, field("moves", Array.isArray));
  if (request.op === "score") {
    field("scores" in expect ? "scores" : "over", (value) => value != null);
    const given = Object.keys(expect).filter((name) => reply[name] != null);
    return given.every((name) => same(meaning(name, expect[name]), meaning(name, reply[name])));
  }
  if ("legal" in expect && field("legal", (value) => typeof value === "boolean") !== expect.legal) return false;
  const refused = expect.legal === false;
  if (refused && engine.hello.cites_rules && reply.rule !== expect.rule) return false;
  if (!expect.state || (refused && !reply.state)) return true;
  const state = field("state", (value) => refused || value?.turn !== undefined);
  return stateAgrees([expect.state, ...(step.other_states ?? [])], state, fields);
}

// The engine's process.

async function started() {
  const child = spawn(command, commandWords, { stdio: ["pipe", "pipe", "inherit"] });
  child.on("error", (error) => stop(`cannot run ${command}: ${error.message}`));
  child.stdin.on("error", () => {}); // its death shows as the end of its output
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  let id = 0;

  async function ask(request, patience = PATIENCE) {
    child.stdin.write(JSON.stringify({ id: ++id, ...request }) + "\n");
    let timer, line, reply;
    const late = new Promise((resolve) => (timer = setTimeout(resolve, patience, { done: true })));
    do line = await Promise.race([lines.next(), late]);
    while (!line.done && !line.value.trim());
    clearTimeout(timer);
    try {
      reply = JSON.parse(line.value.trim());
    } catch {}
    if (reply?.id !== id) {
      child.kill("SIGKILL");
      engine = null;
      throw new Trouble(line.done ? "it ended, or did not answer in time" : "it printed what is no reply to this");
    }
    if (reply.error != null) throw new Trouble(`it failed: ${JSON.stringify(reply.error).slice(0, 200)}`);
    if (reply.unsupported) throw new Unsupported();
    return reply;
  }

  const { protocol, game, switches } = header;
  const hello = await ask({ op: "hello", protocol, game, switches }, 3 * PATIENCE).catch((error) => {
    child.kill("SIGKILL");
    stop(`in the handshake ${error.message || "it declined"}`);
  });
  return { child, ask, hello };
}

function stop(message) {
  console.error(message);
  engine?.child.kill("SIGKILL");
  process.exit(2);
}

// The cases and their answers depend on what the engine declares, so a file fits only engines of that kind.
function checkFit({ switches = {}, ...declared }) {
  const usual = (name) => (name === "phoenix" ? "omitted" : false);
  const spelt = (value) => String(value ?? false).replace(/^on$/, "true").replace(/^off$/, "false");
  const others = [
    ...Object.keys(header.conventions).filter(
      (name) => name !== "cites_rules" && (declared[name] ?? usual(name)) !== header.conventions[name],
    ),
    ...Object.keys(switches).filter((name) => spelt(switches[name]) !== spelt(header.switches[name] ?? header.rules[name])),
  ];
  if (others.length) stop(`${file} is for an engine with another ${others.join(", ")}; export it with this one's command`);
}

// A file of the first release has only the fullest replies, so an engine must give those.
function fillIn() {
  const kinds = { tichu: "single dog pair triple stairs straight full-house four-bomb straight-bomb", teech: "set sequence double-sequence triple-sequence" };
  header.kinds = Object.fromEntries(words(kinds[header.game] ?? "").map((kind) => [kind.replace("-", ""), [kind]]));
  if (isTichu) Object.assign(header.kinds, { bomb: ["four-bomb", "straight-bomb"], single: ["single", "dog"] });
  header.unordered = header.game in kinds ? words("table played aside undealt tricks beneath") : ["discards"];
  header.unordered.push("hands", "winners");
  console.error(`${file} is from the first release. Export it again if the engine's conventions shorten its lists.`);
}

async function verdictOn({ steps }) {
  const fields = new Set(["turn", "over", "winners", ...Object.keys(steps[0].request.position ?? {})]);
  try {
    engine ??= await started();
    for (const step of steps) {
      if (!agrees(step, await engine.ask(step.request), fields)) return ["failed", step.request.move?.text];
    }
    return ["passed"];
  } catch (error) {
    if (error instanceof Unsupported) return ["unsupported"];
    if (error instanceof Trouble) return ["unanswered", error.message];
    throw error;
  }
}

async function* records() {
  let number = 0;
  try {
    for await (const line of createInterface({ input: createReadStream(file) })) {
      number++;
      if (line.trim()) yield JSON.parse(line.trim());
    }
  } catch (error) {
    stop(`cannot read ${file}${number ? `, line ${number}` : ""}: ${error.message}`);
  }
}

const [file, command, ...commandWords] = process.argv.slice(2);
let engine = null;
if (!command) stop("usage: node run_vectors.mjs VECTORS COMMAND...");
const cases = records();
const { value: header } = await cases.next();
if (header?.format !== 1) stop(`${file} is no file of vectors in format 1`);
const isTichu = header.game === "tichu";
const isEarly = !header.kinds;
if (isEarly) fillIn();
engine = await started();
if (!isEarly) checkFit(engine.hello);

const levels = [engine.hello.levels].flat().map((level) => String(level).toLowerCase());
const tally = { passed: 0, failed: 0, unanswered: 0, unsupported: 0, "not run": 0 };
let restarts = 0;
for await (const each of cases) {
  if (!each?.steps?.length) stop(`${file} has a line that is no case`);
  const [verdict, detail] = !levels.includes(each.level)
    ? ["unsupported"]
    : restarts < RESTARTS_IN_A_ROW
      ? await verdictOn(each)
      : ["not run"];
  tally[verdict]++;
  restarts = engine ? 0 : restarts + (verdict === "unanswered");
  if (verdict === "failed" || verdict === "unanswered") console.log(`FAIL ${each.id}${detail ? ` (${detail})` : ""}`);
}
console.log(Object.entries(tally).filter(([name, count]) => count || name === "passed").map(([name, count]) => `${count} ${name}`).join(", "));
process.exitCode = tally.passed + tally.failed === 0 ? 2 : tally.failed + tally.unanswered > 0 ? 1 : 0;
engine?.child.stdin.end();
setTimeout(() => engine?.child.kill("SIGKILL"), 1000).unref();
