// The types of what the page is handed. html.cpp writes the models, and docs/results.md describes the rest.

/**
 * The model of a test, which the page reads when it opens. report/table_model.hpp describes its tables.
 * @typedef {object} Test
 * @property {string} name
 * @property {string} status
 * @property {number} index This is its place among the cases, and is added when the page opens.
 * @property {Record<string, number | string | boolean>} parameters
 * @property {string} [machine] This names its devices, and its host if that is not the run's.
 * @property {string} facts
 * @property {Record<string, Figure | undefined>} [figures] They are by title. A case that shows no numbers has none.
 * @property {Table} [times]
 * @property {Table} [loop]
 * @property {{headline: string, rule: string, message: string, sites: string[]}[]} [advice]
 * @property {string} [verdict]
 * @property {Table} [frames]
 * @property {Table} [slowest] It lists the slowest frames.
 * @property {Table} [power]
 * @property {Table} [search]
 * @property {Table} [trials]
 * @property {Table} [standings]
 * @property {[kind: string, tone: string, text?: string][]} [messages]
 *
 * @typedef {[value: number, text: string, spread?: string, doubts?: string]} Figure
 *
 * @typedef {object} Table A subject is a place in `Results.subjects`.
 * @property {string[]} [columns]
 * @property {[depth: number, subject: number, percent: number, ...cells: string[]][]} [rows]
 * @property {[row: number, classes: string][]} [looks]
 * @property {[text: string, tone?: string][]} [summary]
 * @property {string[]} [captions]
 * @property {[subject: number, shade: number, ns: number, group?: string, label?: string, mark?: string][]} [bars]
 * @property {[key: string, label: string][]} [curves]
 *
 * @typedef {{name?: string, system?: string, processor?: string}} Host
 * @typedef {{version: string, date: string, command: string[], host: Host,
 *            devices: {name: string, driver: string, platform: string}[]}} Context
 * @typedef {{run: {complete: boolean, context: Context}, subjects: string[], cases: Test[]}} Results
 */

/**
 * These are the parts of a stored test that the page draws.
 * @typedef {{measurements: Record<string, Measurement>, series?: Record<string, {points: [number, number][]}>,
 *            search?: {objective: string, unit: string, strategy: string, trials: Trial[], best?: Trial, default?: Trial},
 *            loop?: StoredLoop}} StoredTest
 * @typedef {{kernels?: {name: string}[], times_estimated?: boolean, typical?: TypicalRepeat}} StoredLoop
 * @typedef {{start_ns: number, ns: number, shown_ns: number, commands?: RepeatEvent[], calls?: RepeatEvent[]}} TypicalRepeat
 * @typedef {{kind: string, lane: number, start_ns: number, ns: number, name?: string, site?: string}} RepeatEvent
 * @typedef {{parameters: object, invalidity: string, value?: number, more_is_better?: boolean}} Trial
 * @typedef {{unit: string, kind: string, subject?: string, count: number, min: number, median: number, mean: number,
 *            p99: number, max: number, interval?: [number, number], raw?: number[], sketch?: [number, number][],
 *            estimated?: boolean, partial?: boolean, deadline?: number}} Measurement
 */

/**
 * @typedef {{key: string, label: string, unit: string, old: number, new: number, verdict: string, ratio?: number,
 *            interval?: [number, number], p?: number, reason?: string, more_is_better?: boolean,
 *            statistic?: string}} Judgement
 * @typedef {{name: string, verdict: string, old_runs: number, new_runs: number, keys: Judgement[],
 *            changes?: string[]}} ComparedCase
 * @typedef {{old: string, new: string, paired: boolean, threshold: number, notes?: string[], cases: ComparedCase[],
 *            unmatched?: {name: string, status: string, reason?: string}[],
 *            not_cleared?: {cases: string[], reason: string}[]}} Comparison
 */

/** @type {string[]} */
let subjectNames = [];
