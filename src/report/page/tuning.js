// How implementations rank, and how a search went.

/**
 * @typedef {{name: string, passed: boolean, wall_ns?: number, kernel_ns?: number}} Standing
 * @typedef {Record<string, number | string | boolean>} Values
 * @typedef {{parameters: Values, invalidity: string, value?: number, reason?: string, cut_short?: boolean,
 *            more_is_better?: boolean}} Trial
 * @typedef {{objective: string, unit: string, strategy: string, evaluations: number, best?: Trial, default?: Trial,
 *            finalists: Trial[], trials: Trial[]}} Search
 */

/** @param {Values} values */
function valuesText(values) {
    return Object.entries(values).sort().map(([name, value]) => `${name}=${value}`).join(" ");
}

/** @param {number | undefined} reference @param {number | undefined} own */
function speedUpText(reference, own) {
    return reference && own ? `${+(reference / own).toPrecision(3)}×` : "";
}

/** @param {Trial | undefined} trial */
function costOf(trial) {
    return trial?.value && trial.more_is_better ? 1 / trial.value : trial?.value;
}

/** @param {Test} test */
function standingsSection({standings = []}) {
    const timeOf = (/** @type {number | undefined} */ ns) => ns ? amountText(ns, "ns") : "";
    const ranked = [...standings].sort((a, b) => (a.wall_ns ?? Number.MAX_VALUE) - (b.wall_ns ?? Number.MAX_VALUE));
    return section("standings", "Implementations", table(["compared", "total", "kernels", "speed-up"], ranked.map(each => [
        element("span", {}, each.name, !each.passed && statusTag("failed"), each === standings[0] && tag("reference", "faint")),
        timeOf(each.wall_ns), timeOf(each.kernel_ns), speedUpText(standings[0].wall_ns, each.wall_ns)])));
}

/** @param {Search} search @param {(trial: Trial | undefined) => string} valueOf */
function searchChart({trials, unit, objective}, valueOf) {
    const tried = trials.filter(trial => trial.invalidity !== "constraints");
    const points = tried.flatMap((trial, index) => trial.value === undefined ? [] : [
        {x: index + 1, y: trial.value, tip: dotted(valuesText(trial.parameters), valueOf(trial), trial.cut_short && "cut short")}]);
    const moreIsBetter = trials.some(trial => trial.more_is_better);
    let [least, most] = [Infinity, 0];
    const records = points.map(({x, y}) => {
        [least, most] = [Math.min(least, y), Math.max(most, y)];
        return {x, y: moreIsBetter ? most : least};
    });
    return points.length > 1 && lineChart("The search", {unit: "count", title: "evaluation", whole: true, min: 1, max: tried.length},
        {unit: unit || "count", title: objective, log: most / least >= 4},
        [{label: "best so far", colour: "kernel", style: "steps", points: records},
         {label: "trials", colour: "wall", style: "dots", points}]);
}

/** @param {Test} test */
function searchSection({search, tuned}) {
    if (!search) {
        return tuned && section("search", "Tunables", caption(valuesText(tuned)));
    }
    const valueOf = (/** @type {Trial | undefined} */ trial) => trial?.value === undefined ? ""
        : search.unit ? amountText(trial.value, search.unit) : `${+trial.value.toPrecision(6)}`;
    /** @param {Trial[]} trials */
    const tableOf = trials => table(["point", search.objective, "speed-up", "reason"], trials.map(trial => [
        element("span", {}, valuesText(trial.parameters), trial.invalidity !== "correct" && tag(trial.invalidity, "bad"),
                trial.cut_short && tag("cut short", "faint")),
        valueOf(trial), speedUpText(costOf(search.default), costOf(trial)), shortened(trial.reason ?? "", 160)]));
    const failures = search.trials.filter(trial => trial.value === undefined).length;
    return section("search", "The search",
        tiles(tile("best", valueOf(search.best), valuesText(search.best?.parameters ?? {})),
              tile("default", valueOf(search.default), valuesText(search.default?.parameters ?? {})),
              tile("evaluations", countText(search.evaluations),
                   dotted(search.strategy, failures > 0 && `${counted(failures, "point")} without a value`))),
        searchChart(search, valueOf),
        search.finalists.length > 0 && caption("The finalists, measured again in turn:"), tableOf(search.finalists),
        folded(`Every point (${countText(search.trials.length)})`, () => tableOf(search.trials)));
}
