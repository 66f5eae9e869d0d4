// Numbers as text, scaled as on the console and the same in every locale.

/** @typedef {{estimated?: boolean, partial?: boolean, kind?: string}} Doubts */

/** @type {Map<string, {factor: number, step: number, names: string[]}>} */
const LADDERS = new Map([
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
    const ladder = LADDERS.get(unit);
    let rung = 0;
    if (ladder && (value !== 0 || ladder.factor === 1)) {
        value *= ladder.factor;
        for (; rung + 1 < ladder.names.length && Math.abs(Number(value.toPrecision(digits))) >= ladder.step; ++rung) {
            value /= ladder.step;
        }
        unit = ladder.names[rung];
    }
    const isLong = Math.abs(value) >= 10 ** digits - 0.5 && Math.abs(value) < 1e15;
    const number = isLong || (rung === 0 && Number.isSafeInteger(value)) ? countText(Math.round(value))
        : value.toPrecision(digits);
    return unit === "count" || unit === "" ? number : `${number} ${unit}`;
}

/**
 * Enough digits to tell close ticks apart, and no zeros to fill them up.
 * @param {number} value @param {string} unit
 */
function tickText(value, unit) {
    return value === 0 ? "0" : amountText(value, unit, unit === "B" ? 4 : 7).replace(/(\.\d*[1-9])0+\b|\.0+\b/, "$1");
}

/**
 * `~` for an estimate, and `>` for a total that lacks something.
 * @param {Doubts} doubts
 */
function markOf({estimated, partial, kind}) {
    return estimated ? "~" : partial && kind === "total" ? ">" : "";
}

/**
 * @param {Measurement | undefined} measurement
 * @param {"sum" | "min" | "median" | "mean" | "p99" | "max" | "rms"} statistic
 */
function figureText(measurement, statistic = "median") {
    const value = measurement?.[statistic];
    return measurement && value !== undefined ? markOf(measurement) + amountText(value, measurement.unit) : "";
}

/** @param {number} share */
function percentText(share, decimals = 0) {
    const least = 10 ** -decimals;
    return share > 0 && share * 100 < least / 2 ? `<${least.toFixed(decimals)}%`
        : `${(share * 100).toFixed(decimals)}%`;
}

/** @param {number} share a tiny one is rounded up, never down to nothing */
function plusMinusText(share) {
    return `±${percentText(share, 1).replace("<", "")}`;
}

/**
 * How far the median's 95% interval reaches from it.
 * @param {Measurement | undefined} measurement
 */
function reachText(measurement) {
    if (!measurement?.interval || measurement.median === 0) {
        return "";
    }
    const {median, interval: [low, high]} = measurement;
    return plusMinusText(Math.max(median - low, high - median) / Math.abs(median));
}

/** @param {Measurement | undefined} measurement */
function marginText(measurement) {
    return measurement?.margin !== undefined && measurement.sum > 0
        ? plusMinusText(measurement.margin / measurement.sum) : "";
}

/** @param {string} name such as `timed_out` */
function inWords(name) {
    return name.replaceAll("_", " ");
}

/** @param {string} text @param {number} most */
function shortened(text, most) {
    const letters = [...text];
    return letters.length <= most ? text
        : `${letters.slice(0, most / 2).join("")}…${letters.slice(1 - most / 2).join("")}`;
}

/** @param {unknown[]} parts of which the empty ones are left out */
function dotted(...parts) {
    return parts.filter(Boolean).join(" · ");
}
