// How a case's time changes with each of its parameters, while the others stay as they are or move with it.

/** Each label is the title of one of a test's `figures`. */
const SCALED_TIMES = [{label: "wall clock", colour: "wall"}, {label: "kernels", colour: "kernel"},
                      {label: "transfers", colour: "transfer"}, {label: "frame latency", colour: "host"}];

/**
 * Reads the parameters from the test's name, which has each value exactly, where JavaScript would round a 64-bit one.
 * @param {Test} test @returns {{base: string, values: Map<string, string>}}
 */
function parametersOf({name, parameters}) {
    const at = Object.keys(parameters).length > 0 ? name.lastIndexOf("@") : -1;
    const plain = (/** @type {string} */ text) => text.replace(/%(25|3A|3D|40)/g, code => decodeURIComponent(code));
    const pairs = at < 0 ? [] : name.slice(at + 1).split(":").map(pair => pair.split("=").map(plain));
    return {base: at < 0 ? name : name.slice(0, at), values: new Map(pairs.map(([key, value = ""]) => [key, value]))};
}

/** @typedef {{test: Test, values: Map<string, string>}} Sibling */

/**
 * Returns the tests of the same case that have the same parameters, whatever their values.
 * @param {Test} test @param {Test[]} tests @returns {Sibling[]}
 */
function siblingsOf(test, tests) {
    const own = parametersOf(test);
    return tests.filter(other => other.name.startsWith(`${own.base}@`)).map(other => ({test: other, ...parametersOf(other)}))
        .filter(({base, values}) => base === own.base && values.size === own.values.size &&
                                    [...own.values.keys()].every(name => values.has(name)));
}

/**
 * Returns the parameter, and then those that move with it: they change, but never while it stays the same.
 * @param {Sibling[]} siblings @param {string} parameter
 */
function movingWith(siblings, parameter) {
    const distinct = (/** @type {string[]} */ ...names) =>
        new Set(siblings.map(({values}) => JSON.stringify(names.map(name => values.get(name))))).size;
    return [parameter, ...[...siblings[0].values.keys()].filter(name =>
        name !== parameter && distinct(name) > 1 && distinct(parameter, name) === distinct(parameter))];
}

/**
 * Returns the tests that differ from this one in the moving parameters alone.
 * @param {Test} test @param {Sibling[]} siblings @param {string[]} moving
 */
function sweepOf(test, siblings, moving) {
    const held = [...parametersOf(test).values].filter(([name]) => !moving.includes(name));
    return siblings.flatMap(({test: other, values}) => {
        const isElsewhere = other.times && other.machine !== test.machine;
        const mayNameDevice = typeof other.parameters[moving[0]] !== "number";
        return held.every(([name, value]) => values.get(name) === value) && (mayNameDevice || !isElsewhere)
            ? [{test: other, text: moving.map(name => values.get(name)).join(", "), value: other.parameters[moving[0]]}] : [];
    });
}

/** @param {Test} test @param {Sibling[]} siblings @param {string[]} moving The first of them is on the axis. */
function scalingOver(test, siblings, moving) {
    const sweep = sweepOf(test, siblings, moving);
    const parameter = moving.join(", ");
    const isNumeric = sweep.every(({value}) => typeof value === "number" && Math.abs(value) <= Number.MAX_SAFE_INTEGER);
    if (isNumeric) {
        sweep.sort((a, b) => Number(a.value) - Number(b.value));
    }
    const times = SCALED_TIMES.map(time => ({...time, figures: sweep.map(step => step.test.figures?.[time.label])}))
        .filter(({figures}) => figures.some(figure => figure?.[0]) && figures.filter(Boolean).length > 1)
        .map(time => ({...time, values: time.figures.map(figure => figure?.[0] ?? null),
                       tips: time.figures.map((figure, index) =>
                           dotted(`${parameter}=${sweep[index].text}`, `${time.label}: ${figure?.[1]}`,
                                  plusMinus(figure?.[2])))}));
    if (times.length === 0) {
        return null;
    }

    const title = `Scaling over ${parameter}`;
    const spansWidely = (/** @type {number[]} */ values) =>
        Math.min(...values) > 0 && Math.max(...values) / Math.min(...values) >= 8;
    const xs = sweep.map(step => Number(step.value));
    const ys = times.flatMap(time => time.values).flatMap(value => value ?? []);
    const across = {unit: "count", title: moving[0] + (moving.length > 1 ? `, and with it ${moving.slice(1).join(", ")}` : ""),
                    log: spansWidely(xs), min: xs[0], max: xs.slice(-1)[0], ticks: xs};
    const medians = {unit: "ns", title: "median", min: 0};
    const chart = isNumeric
        ? lineChart(title, across, {...medians, log: spansWidely(ys)},
            times.map(({label, colour, values, tips, figures}) => ({label, colour, style: "line", points:
                xs.map((x, i) => ({x, y: values[i], tip: tips[i], doubtful: Boolean(figures[i]?.[3])}))})))
        : sweep.length <= 40 && barChart(title, sweep.map(step => step.text), medians, times);
    const rows = sweep.map((step, index) => {
        const label = element("span", {class: step.test === test ? "total" : ""}, step.text);
        return [element("span", {}, label, step.test.status !== "passed" && statusTag(step.test.status)),
                ...times.map(time => dotted(time.figures[index]?.[1], time.figures[index]?.[3]))];
    });
    const figures = () => table([parameter, ...times.map(time => time.label)], rows);
    return element("div", {}, chart, chart && !isNumeric && legend(times),
                   rows.length <= 8 ? figures() : folded(`The ${rows.length} values of ${parameter}`, figures));
}

/** @param {Test} test @param {Test[]} tests */
function scalingSection(test, tests) {
    const siblings = test.times || test.frames ? siblingsOf(test, tests) : [];
    const groups = [...siblings[0]?.values.keys() ?? []].map(parameter => movingWith(siblings, parameter));
    const isSame = (/** @type {string[]} */ a, /** @type {string[]} */ b) => a.includes(b[0]) && b.includes(a[0]);
    return section("scaling", "Scaling", ...groups.filter(group => groups.find(other => isSame(group, other)) === group)
        .map(moving => scalingOver(test, siblings, moving)));
}
