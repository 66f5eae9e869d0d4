// A report of a comparison: each case before and after.

const GRAVEST_FIRST = ["slower", "failed", "faster", "inconclusive", "missing", "added", "failed_before", "same"];

const ABSENCES = new Map([
    ["failed", "It failed on the new side."], ["failed_before", "It failed on the old side."],
    ["missing", "Only the old side has it."], ["added", "Only the new side has it."],
]);

const STATISTICS = new Map([["mean", " (mean)"], ["overall_mean", " (mean of all runs)"]]);

/** @param {Judgement} key */
function judgedLabel({label, statistic = ""}) {
    return label + (STATISTICS.get(statistic) ?? "");
}

/** @param {number | undefined} ratio This is new over old. */
function changeText(ratio) {
    return ratio === undefined ? ""
        : `${ratio > 1 ? "+" : ratio < 1 ? "−" : ""}${percentText(Math.abs(ratio - 1), 1)}`;
}

/**
 * Returns the key that changed most, among those that gave the case its verdict. In an inconclusive case the greatest
 * change is mostly noise, so the key with the narrowest interval stands for it.
 * @param {ComparedCase} compared
 */
function leadingKey({keys, verdict}) {
    const size = (/** @type {Judgement} */ key) => Math.abs(Math.log(key.ratio ?? 1));
    const width = (/** @type {Judgement} */ {interval}) => interval ? interval[1] / interval[0] : Number.MAX_VALUE;
    return keys.filter(key => key.verdict === verdict)
        .sort((a, b) => verdict === "inconclusive" ? width(a) - width(b) : size(b) - size(a)).shift();
}

/** @param {Comparison} comparison @returns {Report} */
function comparisonReport(comparison) {
    const {cases, unmatched = [], notes = [], not_cleared: doubts = []} = comparison;
    const headings = ["of", "old", "new", "change"];
    /** @type {Entry[]} */
    const entries = cases.map(compared => {
        const key = leadingKey(compared);
        const change = changeText(key?.ratio);
        return {
            name: compared.name,
            status: compared.verdict,
            words: [compared.name, ...compared.changes ?? [], ...compared.keys.map(each => each.label)].join("\n"),
            cells: [{text: key && element("span", {class: "faint"}, shortened(judgedLabel(key), 20)), value: key?.label},
                    {text: key && amountText(key.old, key.unit), value: key?.old},
                    {text: key && amountText(key.new, key.unit), value: key?.new},
                    {text: change && element("span", {class: toneOf(compared.verdict)}, change), value: key?.ratio}],
            detail: () => comparedDetail(comparison, compared),
        };
    });
    for (const {name, status, reason} of unmatched) {
        entries.push({name, status, words: name, cells: headings.map(() => ({text: "", value: undefined})),
                      detail: () => [element("h2", {}, name, statusTag(status)), caption(ABSENCES.get(status) ?? ""),
                                     reason && message("Reason", toneOf(status), reason)]});
    }
    entries.sort((a, b) => GRAVEST_FIRST.indexOf(a.status) - GRAVEST_FIRST.indexOf(b.status));
    const context = /** @type {const} */ (["old", "new"])
        .map(side => element("p", {}, `${side}: `, element("code", {}, comparison[side])));
    const notices = [...doubts.map(doubt => message("Not cleared", "bad", `${doubt.cases.join(", ")}: ${doubt.reason}`)),
                     ...notes.map(note => message("Note", "warning", note))];
    return {kind: "comparison", context, notices, headings, entries};
}

/**
 * Returns a chart for each unit.
 * @param {Judgement[]} keys
 */
function beforeAndAfterCharts(keys) {
    const charts = [...new Set(keys.map(key => key.unit))].map(unit => {
        const alike = keys.filter(key => key.unit === unit);
        return barChart("Before and after", alike.map(key => key.label), {unit, min: 0},
            /** @type {const} */ (["old", "new"]).map(side => ({
                label: side, colour: side === "old" ? "idle" : "kernel", values: alike.map(key => key[side]),
                tips: alike.map(key => `${side}: ${amountText(key[side], unit)}`)})));
    });
    const sides = [{label: "old", colour: "idle"}, {label: "new", colour: "kernel"}];
    return [...charts, charts.some(Boolean) && legend(sides)];
}

/** @param {Judgement} key */
function intervalText({interval}) {
    return interval ? interval.map(changeText).join(" to ") : "";
}

/**
 * Draws the keys of one direction, since that decides which side is the faster one.
 * @param {Judgement[]} keys @param {number} threshold @param {boolean} moreIsBetter
 */
function changeChart(keys, threshold, moreIsBetter) {
    const known = keys.filter(key => key.interval && Boolean(key.more_is_better) === moreIsBetter);
    const values = known.map(({interval: [low, high] = [1, 1]}) =>
        /** @type {[number, number]} */ ([low - 1, high - 1]));
    const ends = [-threshold, threshold, ...values.flat()];
    const room = (Math.max(...ends) - Math.min(...ends)) / 10 || 0.01;
    const axis = {unit: "", min: Math.min(...ends) - room, max: Math.max(...ends) + room,
                  text: (/** @type {number} */ share) =>
                      `${share > 0 ? "+" : ""}${+(share * 100).toFixed(4)}%`.replace("-", "−")};
    const [less, more] = moreIsBetter ? ["slower", "faster"] : ["faster", "slower"];
    const rules = [{x: 1 / (1 + threshold) - 1, label: less}, {x: 0, label: "no change"}, {x: threshold, label: more}];
    const title = moreIsBetter ? "Change, where more is better" : "Change";
    return known.length > 0 && barChart(title, known.map(key => key.label), axis,
        [{label: "95% interval", colour: known.map(key => toneOf(key.verdict)), values, tips: known.map(intervalText)}],
        {rules});
}

/** @param {Comparison} comparison @param {ComparedCase} compared @returns {Child[]} */
function comparedDetail({paired, threshold}, compared) {
    const {name, verdict, keys, changes = [], old_runs: oldRuns, new_runs: newRuns} = compared;
    const rows = keys.map(key => [judgedLabel(key) + (key.more_is_better ? " (more is better)" : ""),
                                  amountText(key.old, key.unit), amountText(key.new, key.unit),
                                  changeText(key.ratio), intervalText(key), key.p?.toPrecision(2),
                                  statusTag(key.verdict)]);
    const runs = paired ? `${counted(newRuns, "pair")} of runs` : `${oldRuns} old and ${counted(newRuns, "new run")}`;
    const intervals = [false, true].map(moreIsBetter => changeChart(keys, threshold, moreIsBetter));
    return [
        element("h2", {}, name, statusTag(verdict)),
        caption(dotted(runs, `threshold ${+(threshold * 100).toPrecision(6)}%`,
                       keys.length === 0 && "nothing to judge")),
        ...changes.map(change => message("Change", "faint", change)),
        ...keys.map(key => key.reason && message("Not judged", "warning", `${key.label}: ${key.reason}`)),
        keys.length > 0 && section("sides", "Before and after", ...beforeAndAfterCharts(keys),
            table(["", "old", "new", "change", "95% interval", "p", "verdict"], rows),
            caption("Old and new are medians of each run's median, or of its mean where that tells another story. The " +
                    "change is the median over pairs of runs, so it can differ from new ÷ old.")),
        intervals.some(Boolean) && section("change", "The change's 95% interval", ...intervals,
                                           caption("The outer dashed lines are the threshold.")),
    ];
}
