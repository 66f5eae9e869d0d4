// The document's types, as in docs/results.md, and ways to look things up in it.

/**
 * @typedef {object} Measurement
 * @property {string} key added when the document is read
 * @property {string} unit
 * @property {string} kind
 * @property {number} count
 * @property {number} sum
 * @property {number} min
 * @property {number} median
 * @property {number} mean
 * @property {number} p99
 * @property {number} max
 * @property {[number, number]} [interval]
 * @property {string} [raw_id] the element that holds `raw`
 * @property {number[]} [raw] added when it is first needed
 * @property {[number, number][]} [sketch]
 * @property {string} [subject]
 * @property {string} [name]
 * @property {string} [region]
 * @property {string} [variant]
 * @property {number} [calls]
 * @property {number} [bytes]
 * @property {{first?: number, median?: number, p99?: number, max?: number}} [commands]
 * @property {boolean} [estimated]
 * @property {boolean} [partial]
 * @property {number} [margin]
 * @property {number} [window_ns]
 * @property {number} [updates]
 * @property {number} [busy_share]
 * @property {boolean} [in_total]
 * @property {number} [rms]
 * @property {number} [deadline]
 * @property {number} [order]
 *
 * @typedef {{name: string, driver?: string, platform?: string}} Device
 * @typedef {{name?: string, system?: string, processor?: string}} Host
 *
 * @typedef {object} StoredTest
 * @property {string} status
 * @property {number} iterations
 * @property {Record<string, number | string | boolean>} [parameters]
 * @property {Record<string, Measurement>} [measurements]
 * @property {Record<string, {count: number, reason: string}>} [unmeasured]
 * @property {Record<string, {unit: string, points: [number, number][]}>} [series]
 * @property {string[]} [errors]
 * @property {string[]} [infos]
 * @property {string[]} [notes]
 * @property {{kind: string, message: string}[]} [warnings]
 * @property {{reason: string, time: string, precision: number}} [stopped]
 * @property {number} [batch]
 * @property {boolean} [cold]
 * @property {number} [cold_ns]
 * @property {number} [bytes]
 * @property {number} [items]
 * @property {Device[]} [devices]
 * @property {Host | string} [host]
 * @property {boolean} [whole_program]
 * @property {Standing[]} [standings]
 * @property {Values} [tuned]
 * @property {Search} [search]
 *
 * @typedef {StoredTest & {name: string, shown: Measurement[]}} Test Sections read only `shown`.
 *
 * @typedef {object} Results
 * @property {boolean} [complete]
 * @property {{version?: string, date?: string, command?: string[], host?: Host, devices?: Device[]}} [context]
 * @property {Record<string, StoredTest>} tests
 *
 * @typedef {{key: string, label: string, unit: string, old: number, new: number, verdict: string, ratio?: number,
 *            interval?: [number, number], p?: number, reason?: string, more_is_better?: boolean}} Judgement
 * @typedef {{name: string, verdict: string, old_runs: number, new_runs: number, keys: Judgement[],
 *            changes?: string[]}} ComparedCase
 * @typedef {{old: string, new: string, paired: boolean, threshold: number, notes?: string[], cases: ComparedCase[],
 *            unmatched?: {name: string, status: string, reason?: string}[]}} Comparison
 */

/** @param {StoredTest} test */
function hasFailed(test) {
    return ["failed", "crashed", "timed_out"].includes(test.status);
}

/**
 * As on the console, a whole program keeps its numbers however it ended.
 * @param {StoredTest} test
 */
function showsNumbers(test) {
    return Boolean(test.whole_program) || !(hasFailed(test) || test.status === "expected_failure");
}

/**
 * Stamps are left out, since JavaScript rounds them.
 * @param {Results} results @returns {Test[]}
 */
function testsOf(results) {
    return Object.entries(results.tests).map(([name, test]) => {
        const shown = Object.entries(showsNumbers(test) ? test.measurements ?? {} : {})
            .filter(([, measurement]) => measurement.kind !== "stamp")
            .map(([key, measurement]) => Object.assign(measurement, {key}));
        return {...test, name, shown};
    });
}

/**
 * The slowest come first.
 * @param {Test} test @param {string} subject
 */
function allOf(test, subject) {
    return test.shown.filter(each => each.subject === subject).sort((a, b) => b.median - a.median);
}

/**
 * Without the parts that a program or device has in each.
 * @param {Test} test @param {string} subject
 */
function wholesOf(test, subject) {
    return allOf(test, subject).filter(each => !each.variant);
}

/** @param {Test} test @param {string} subject @returns {Measurement | undefined} */
function oneOf(test, subject) {
    return wholesOf(test, subject)[0];
}

/** @param {Test} test @param {string} subject @param {string | undefined} name */
function namedOf(test, subject, name) {
    const found = allOf(test, subject).filter(each => each.name === name);
    return found.find(each => !each.variant) ?? found.find(() => found.length === 1);
}

/**
 * Of all rails.
 * @param {Test} test
 */
function totalEnergyOf(test) {
    return namedOf(test, "energy", "[total]");
}

/** @param {Measurement} measurement */
function fullName({region, name = ""}) {
    return region ? `${region}/${name}` : name;
}

/**
 * A count over all samples, for one call of the body.
 * @param {Test} test @param {number} count
 */
function perCall(test, count) {
    return count / Math.max(test.iterations * (test.batch ?? 1), 1);
}
