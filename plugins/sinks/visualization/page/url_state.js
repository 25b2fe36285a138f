// The view state is stored in the URL fragment, so that any view can be shared.

/** @typedef {Record<string, string | number | undefined>} UrlParameters */

export function getUrlParameters() {
  return new URLSearchParams(location.hash.slice(1));
}

/** @param {URLSearchParams} parameters
 * @param {UrlParameters} changes An undefined value deletes a parameter. */
function applyChanges(parameters, changes) {
  for (const [name, value] of Object.entries(changes)) {
    if (value === undefined) parameters.delete(name);
    else parameters.set(name, String(value));
  }
  return `#${parameters}`;
}

/** A fragment with only these parameters. @param {UrlParameters} parameters */
export function buildUrl(parameters) {
  return applyChanges(new URLSearchParams(), parameters);
}

/** The current fragment with `changes` applied. @param {UrlParameters} changes */
export function buildUpdatedUrl(changes) {
  return applyChanges(getUrlParameters(), changes);
}

/** The fragment of a child view; keeps `finding`. @param {UrlParameters} parameters */
export function buildChildUrl(parameters) {
  return buildUrl({ finding: getUrlParameters().get("finding") ?? undefined, ...parameters });
}

/** Updates the fragment without rendering again. @param {UrlParameters} changes */
export function replaceUrl(changes) {
  history.replaceState(null, "", buildUpdatedUrl(changes));
}

/** @param {string} name */
export function getNumberParameter(name) {
  const number = parseFloat(getUrlParameters().get(name) ?? "");
  return Number.isFinite(number) ? number : undefined;
}
