// From degrees to the map's own units.

export const [WIDTH, HEIGHT] = [1000, 510];
export const MARGIN = 20;
const EQUATOR = 290;

/** Widens the crowded Atlantic at the cost of the empty Pacific, and stretches high latitudes. */
export function project([longitude, latitude]) {
  const angle = (longitude * Math.PI) / 180;
  const x = WIDTH / 2 + ((WIDTH / 2 - MARGIN) * (angle + 0.2 * Math.sin(angle))) / Math.PI;
  return [x, EQUATOR - 3.05 * (latitude + latitude ** 3 / 20000)];
}

/** Where a place is drawn: twice, if it lies on the edge of the map. */
export const spotsOf = ({ longitude, latitude }) =>
  (Math.abs(longitude) === 180 ? [-180, 180] : [longitude]).map((east) =>
    project([east, latitude]),
  );
