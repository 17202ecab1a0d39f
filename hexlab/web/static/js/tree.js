// A game as a tree of variations. A game is replaced, never changed, so that views can tell by
// identity what to draw again.
//
// `nodes` only grow, and each names its `parent` by index. A node is one of three things:
//   a start   {setup, next}, without a parent
//   a move    {move, colour, next, by, report}, where `by` is {name, seat, recorded, opening}
//   an ending {ending, by}: a result that the board need not show
// `next` is who moves then. `swap_sides` says that the players change colours after the node.
// A node may have a `comment`, and `extras`: a record's marks and labels, as [name, value].
// One that is `deleted` is no part of the game, and neither are those after it.
//
// `edited` is the time of the last change by a user or a program.
// `tips` are the last nodes of the lines that were shown, the present one first.
// `championship` says how the game's colours and cells are named.

export const other = (colour) => (colour === "black" ? "white" : "black");

const REMEMBERED_TIPS = 50;

/** For a function of one object that is never changed. */
function remembered(compute) {
  const results = new WeakMap();
  return (key) => results.get(key) ?? results.set(key, compute(key)).get(key);
}

const families = remembered((nodes) =>
  Map.groupBy(nodes.keys(), (index) => (nodes[index].deleted ? "deleted" : nodes[index].parent)),
);
export const childrenOf = ({ nodes }, parent) => families(nodes).get(parent) ?? [];

export function pathTo(nodes, tip) {
  const path = [];
  for (let index = tip; index !== null; index = nodes[index].parent) path.push(index);
  return path.reverse();
}

/** `path[i]` is the node after i moves, and `steps[i]` is that node itself. */
export function lineTo({ size, swap, nodes }, tip) {
  const path = pathTo(nodes, tip).filter((index) => !nodes[index].ending);
  const steps = path.map((index) => nodes[index]);
  const made = steps.slice(1);
  const turns = [...made.map(({ colour }) => colour), steps.at(-1).next];
  return {
    size,
    swap,
    setup: { ...steps[0].setup, turns },
    moves: made.map(({ move }) => move),
    ending: nodes[tip].ending ?? null,
    swap_sides: steps.some((step) => step.swap_sides),
    tip,
    path,
    steps,
  };
}

export const lineOf = remembered((game) => lineTo(game, game.tips[0]));

/** The node and all that follow it. Without a node, the whole game. */
export function branchOf(game, index = null) {
  const found = [index];
  for (const each of found) found.push(...childrenOf(game, each));
  return found.filter((each) => each !== null).sort((one, another) => one - another);
}

export const leavesOf = (game) => branchOf(game).filter((index) => !childrenOf(game, index).length);

/** The game with other facts, such as its header. Each edit has a later time than the last. */
export const edited = (game, facts = {}) => ({
  ...game,
  ...facts,
  edited: Math.max(Date.now(), (game.edited ?? 0) + 1),
});

const withNode = (game, index, facts) =>
  edited(game, { nodes: game.nodes.with(index, { ...game.nodes[index], ...facts }) });

/** Without a node and all that follow it. The lines that went through it end before it. */
export function pruned(game, index) {
  const gone = new Set(branchOf(game, index));
  const cut = (tip) => (gone.has(tip) ? game.nodes[index].parent : tip);
  const tips = [...new Set(game.tips.map(cut))];
  return { ...withNode(game, index, { deleted: true }), tips, record: cut(game.record) };
}

/** With a node that was deleted, and with the moves that lead to it. */
export const restored = (game, index) =>
  pathTo(game.nodes, index)
    .filter((each) => game.nodes[each].deleted)
    .reduce((sofar, each) => withNode(sofar, each, { deleted: false }), game);

export const deletedNodes = (game) => childrenOf(game, "deleted");

export function withTip(game, tip) {
  const earlier = game.tips.filter((each) => each !== tip && each !== game.nodes[tip].parent);
  return { ...game, tips: [tip, ...earlier].slice(0, REMEMBERED_TIPS) };
}

/** The line through a node that was shown last, or else its first one. */
export function through(game, index) {
  const passes = (tip) => tip !== index && pathTo(game.nodes, tip).includes(index);
  let tip = game.tips.find(passes) ?? index;
  while (tip !== game.record && childrenOf(game, tip).length) [tip] = childrenOf(game, tip);
  return withTip(game, tip);
}

const identity = ({ parent, setup, move, colour, next, ending, swap_sides }) =>
  JSON.stringify([parent, setup && [setup, next], move, colour, ending?.winner, !swap_sides]);

/** The game with its line ending in that node. A program's move is never taken for another's. */
export function grown(game, node) {
  const key = (each) => identity(each) + JSON.stringify(node.by?.seat ? each.by : null);
  const isSame = (index) => key(game.nodes[index]) === key(node);
  const known = childrenOf(game, node.parent).find(isSame);
  if (known !== undefined) return withTip(game, known);
  return withTip(edited(game, { nodes: [...game.nodes, node] }), game.nodes.length);
}

export const commented = (game, index, comment) => withNode(game, index, { comment });

/** The colour with which the maker of a line's move started the game. */
export const startedAs = (colour, { steps }, ply) =>
  steps.slice(0, ply).some((step) => step.swap_sides) ? other(colour) : colour;

function nodesOf(line, makers) {
  const { setup, moves, reports = [], comments = {}, extras = {}, ending, swap_sides } = line;
  const { turns = [], black = [], white = [] } = setup ?? {};
  const turn = (ply) => turns[ply] ?? (ply ? other(turn(ply - 1)) : "black");
  const steps = [{ setup: { black, white }, next: turn(0) }];
  moves.forEach((move, ply) =>
    steps.push({ move, colour: turn(ply), next: turn(ply + 1), report: reports[ply] }),
  );
  if (swap_sides) steps[black.length + white.length ? 0 : 1].swap_sides = true;
  steps.forEach((step, ply) => {
    const isOpening = ply > 0 && ply <= line.opening_moves;
    const maker = isOpening ? { opening: true } : makers[startedAs(step.colour, { steps }, ply)];
    Object.assign(step, { comment: comments[ply], extras: extras[ply] });
    step.by = { ...maker, recorded: true };
  });
  return ending ? [...steps, { ending, by: { recorded: true } }] : steps;
}

/** Lines that share a move bring its comment again, and may add to it. */
function joined(known = "", more = "") {
  if (more.startsWith(known)) return more;
  const lines = more.split("\n").filter((line) => !known.includes(line));
  return [known, ...lines].join("\n");
}

const withoutRepeats = (pairs) => [...new Map(pairs.map((each) => [`${each}`, each])).values()];

/** From the server's lines. `record` is the tip of the main one, to which the `header` belongs. */
export function gameOf({ variations = [], header = {}, rules = {}, seats = {}, ...main }) {
  const maker = (colour) => ({ name: header[colour], seat: seats[colour] });
  const makers = { black: maker("black"), white: maker("white") };
  const [nodes, indices] = [[], new Map()];
  const add = (parent, step) => {
    const node = { ...step, parent };
    if (!indices.has(identity(node))) indices.set(identity(node), nodes.push(node) - 1);
    const index = indices.get(identity(node));
    nodes[index].comment = joined(nodes[index].comment, node.comment);
    if (node.extras)
      nodes[index].extras = withoutRepeats((nodes[index].extras ?? []).concat(node.extras));
    return index;
  };
  const record = nodesOf(main, makers).reduce(add, null);
  for (const variation of variations) nodesOf(variation, {}).reduce(add, null);
  const swap = [main, ...variations].some((each) => each.swap);
  const { size, championship, simplified } = main;
  const facts = { size, swap, header, rules, seats, championship, simplified };
  return { id: crypto.randomUUID(), ...facts, nodes, tips: [record], record };
}

export const emptyGame = (size, swap) => ({ ...gameOf({ size, swap, moves: [] }), record: null });
