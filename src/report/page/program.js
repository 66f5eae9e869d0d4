// What comes first for a whole program: its loop, why the device is idle, and the advice.

/** This says what the host was doing, for each cause of idle time. */
const IDLE_CAUSES = new Map([
    ["building", "building a program"],
    ["allocating", "creating or releasing memory"],
    ["transferring", "in a transfer's call, or waiting for one to start"],
    ["launching", "in a launch's call, or waiting for a kernel to start"],
    ["waking", "still waiting, with no command left to run"],
    ["host code", "in its own code, or in other OpenCL calls"],
]);

/** @param {NonNullable<Table["rows"]>[number]} row */
function idleCauseOf([, subject, , label]) {
    return subjectNames[subject] === "device_idle" && IDLE_CAUSES.get(label) || "";
}

/**
 * Returns the table with a last column that explains each cause of idle time.
 * @param {Table} model @returns {Table}
 */
function withCausesExplained(model) {
    const {columns = [], rows = []} = model;
    return {...model, columns: [...columns, "the host was"], rows: rows.map(row => {
        const [depth, subject, percent, ...cells] = row;
        return [depth, subject, percent, ...columns.map((_, column) => cells[column] ?? ""), idleCauseOf(row)];
    })};
}

/** @param {Test} test */
function loopSection(test) {
    const {loop} = test;
    return loop && section("loop", "The loop",
        ...(loop.summary ?? []).map(([text]) => element("p", {class: "lead"}, text)),
        whenStored(test, stored => stored.loop && repeatPicture(stored.loop)),
        ...drawTable(withCausesExplained(loop)));
}

/**
 * Shows the causes over the whole run, unless the loop's table has those of a repeat.
 * @param {Test} test
 */
function idleSection({loop, times}) {
    const causes = (times?.rows ?? []).filter(idleCauseOf);
    const columns = ["cause", ...times?.columns?.slice(1) ?? []];
    return causes.length > 0 && !loop?.rows?.some(idleCauseOf) &&
        section("idle", "Why the device was idle", ...drawTable(withCausesExplained({columns, rows: causes})));
}

/** @param {Test} test */
function adviceSection({advice = [], verdict}) {
    const cards = advice.map(({headline, rule, message, sites}) => element("li", {},
        element("b", {}, headline), element("span", {class: "tag faint"}, rule), element("p", {}, message),
        ...sites.map(site => element("code", {}, site))));
    return section("advice", "Advice", cards.length > 0 && element("ol", {}, ...cards),
        verdict !== undefined && element("p", {}, verdict));
}

/**
 * The loop and the advice stand side by side where there is room.
 * @param {Test} test
 */
function programOverview(test) {
    const findings = [loopSection(test), idleSection(test)];
    const parts = [findings.some(Boolean) && element("div", {}, ...findings), adviceSection(test)];
    return parts.some(Boolean) && element("div", {class: "overview"}, ...parts);
}
