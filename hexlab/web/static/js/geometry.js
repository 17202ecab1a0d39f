// Where cells lie on the drawing: pointed hexagons, each row half a cell right of the one above.

export const RADIUS = 20;

/** Also for fractions, and for places outside the board. */
export const centre = (column, row) => [
  (column + row / 2) * Math.sqrt(3) * RADIUS,
  row * 1.5 * RADIUS,
];

export const letter = (column) => String.fromCharCode(97 + column);
export const cellName = (column, row) => `${letter(column)}${row + 1}`;
export const placeOf = (name) => [name.charCodeAt(0) - 97, Number(name.slice(1)) - 1];
export const centreOf = (name) => centre(...placeOf(name));
export const moveTo = (name) => `translate(${centreOf(name)})`;

export function hexagon(radius = RADIUS) {
  const angles = [0, 1, 2, 3, 4, 5].map((corner) => (corner * Math.PI) / 3);
  return angles.map((angle) => [radius * Math.sin(angle), radius * Math.cos(angle)]).join(" ");
}

/** A closed path through `corners`, each rounded from `reach` before it to `reach` after it. */
export function rounded(corners, reaches) {
  const towards = ([x, y], [toX, toY], distance) => {
    const share = distance / Math.hypot(toX - x, toY - y);
    return [x + (toX - x) * share, y + (toY - y) * share];
  };
  const bends = corners.map((corner, index) => {
    const before = towards(corner, corners.at(index - 1), reaches[index]);
    const after = towards(corner, corners[(index + 1) % corners.length], reaches[index]);
    return `${before} Q${corner} ${after}`;
  });
  return `M${bends.join(" L")} Z`;
}
