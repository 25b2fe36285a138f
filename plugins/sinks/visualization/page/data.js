/** @type {Data} */
export const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
