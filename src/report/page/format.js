// Turns numbers into text for charts and stored results, in the same way in every locale.

/** @type {Map<string, {factor: number, step: number, names: string[]}>} */
const UNIT_SCALES = new Map([
    ["ns", {factor: 1, step: 1000, names: ["ns", "µs", "ms", "s"]}],
    ["B", {factor: 1, step: 1024, names: ["B", "KiB", "MiB", "GiB", "TiB"]}],
    ["B/s", {factor: 1, step: 1000, names: ["B/s", "kB/s", "MB/s", "GB/s", "TB/s"]}],
    ["J", {factor: 1e9, step: 1000, names: ["nJ", "µJ", "mJ", "J", "kJ", "MJ"]}],
    ["W", {factor: 1e9, step: 1000, names: ["nW", "µW", "mW", "W", "kW", "MW"]}],
    ...["items/s", "items/J"].map(unit => /** @type {[string, any]} */ (
        [unit, {factor: 1, step: 1000, names: ["", "k ", "M ", "G ", "T ", "P "].map(prefix => prefix + unit)}])),
]);

/** @param {number} count */
function countText(count) {
    return Number.isInteger(count) ? String(count).replace(/\B(?=(\d{3})+$)/g, ",")
        : count < 1 ? count.toPrecision(2) : count.toFixed(1);
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
    return `${countText(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} value @param {string} unit @param {number} digits */
function amountText(value, unit, digits = 4) {
    const scale = UNIT_SCALES.get(unit);
    let prefix = 0;
    if (scale && (value !== 0 || scale.factor === 1)) {
        value *= scale.factor;
        for (; prefix + 1 < scale.names.length && Math.abs(Number(value.toPrecision(digits))) >= scale.step; ++prefix) {
            value /= scale.step;
        }
        unit = scale.names[prefix];
    }
    const isLong = Math.abs(value) >= 10 ** digits - 0.5 && Math.abs(value) < 1e15;
    const number = isLong || (prefix === 0 && Number.isSafeInteger(value)) ? countText(Math.round(value))
        : value.toPrecision(digits);
    return unit === "count" || unit === "" ? number : `${number} ${unit}`;
}

/**
 * A tick has enough digits to tell it from a close one, and no trailing zeros.
 * @param {number} value @param {string} unit
 */
function tickText(value, unit) {
    return value === 0 ? "0" : amountText(value, unit, unit === "B" ? 4 : 7).replace(/(\.\d*[1-9])0+\b|\.0+\b/, "$1");
}

/**
 * Returns the name and the text of each statistic. `~` marks an estimate, and `>` a total that lacks something.
 * @param {Measurement} measurement
 */
function statisticsOf(measurement) {
    const {estimated, partial, kind, unit} = measurement;
    const mark = estimated ? "~" : partial && kind === "total" ? ">" : "";
    return /** @type {const} */ (["min", "median", "mean", "p99", "max"])
        .map(name => [name, measurement[name] === undefined ? "" : mark + amountText(measurement[name], unit)]);
}

/** @param {Measurement} measurement */
function doubtsOf({estimated, partial}) {
    return dotted(estimated && "estimate", partial && "partial");
}

/** @param {number} share */
function percentText(share, decimals = 0) {
    const least = 10 ** -decimals;
    return share > 0 && share * 100 < least / 2 ? `<${least.toFixed(decimals)}%`
        : `${(share * 100).toFixed(decimals)}%`;
}

/** @param {string} [spread] A tiny one, such as "<0.1%", is rounded up. */
function plusMinus(spread) {
    return spread && `±${spread.replace("<", "")}`;
}

/** @param {string} name This is a name such as `timed_out`. */
function inWords(name) {
    return name.replaceAll("_", " ");
}

/** @param {string} text @param {number} most */
function shortened(text, most) {
    const letters = [...text];
    return letters.length <= most ? text
        : `${letters.slice(0, most / 2).join("")}…${letters.slice(1 - most / 2).join("")}`;
}

/** @param {unknown[]} parts The empty ones are left out. */
function dotted(...parts) {
    return parts.filter(Boolean).join(" · ");
}
