// The ranking of a case's implementations, and the search for its best point.

/** @param {Test} test */
function standingsSection({standings}) {
    return standings && section("standings", "Implementations", ...drawTable(standings));
}

/**
 * Each trial takes its tip from its row of the table.
 * @param {NonNullable<StoredTest["search"]>} search @param {Table} model
 */
function searchChart({trials, unit, objective, strategy, best, default: untuned}, {rows = []}) {
    const tried = trials.map((trial, index) => ({...trial, tip: dotted(...rows[index].slice(3))}))
        .filter(trial => trial.invalidity !== "constraints");
    /** @param {Trial | undefined} marked @param {string} label @returns {Rule[]} */
    const ruleAt = (marked, label) => {
        const place = tried.findIndex(trial => JSON.stringify(trial.parameters) === JSON.stringify(marked?.parameters));
        return marked && place >= 0 ? [{x: place + 1, label: label + (marked.value === undefined ? " (failed)" : "")}] : [];
    };
    const points = tried.flatMap(({value, tip}, index) => value === undefined ? [] : [{x: index + 1, y: value, tip}]);
    const moreIsBetter = trials.some(trial => trial.more_is_better);
    let [least, most] = [Infinity, 0];
    const records = points.map(({x, y}) => {
        [least, most] = [Math.min(least, y), Math.max(most, y)];
        return {x, y: moreIsBetter ? most : least};
    });
    return points.length > 1 && lineChart("The search",
        {unit: "count", title: `evaluation (strategy: ${strategy})`, whole: true, min: 1, max: tried.length},
        {unit: unit || "count", title: objective, log: most / least >= 4},
        [{label: "best so far", colour: "kernel", style: "steps", points: records},
         {label: "trials", colour: "wall", style: "dots", points}],
        [...ruleAt(untuned, "default"), ...ruleAt(best, "best")]);
}

/** @param {Test} test */
function searchSection(test) {
    const {search = {}, trials} = test;
    return section("search", trials ? "The search" : "Tunables",
        trials && whenStored(test, stored => stored.search && searchChart(stored.search, trials)),
        ...drawTable(search),
        trials && folded(`Every point (${countText(trials.rows?.length ?? 0)})`, () => element("div", {},
            ...drawTable(trials), caption("Each point has the value of its one trial, and its speed-up is over the " +
                "default's trial. The finalists above were measured again, so their figures can differ."))));
}
