// The picture of one repeat of a loop: the host's calls above the device's commands, on one axis of time.

const TRANSFER_KINDS = ["write", "read", "copy", "fill", "map", "unmap", "migrate", "on_device"];

/** Each group of the host's calls has one colour, and lists the kinds that belong to it. */
const CALL_GROUPS = [
    {label: "launch", colour: "host", kinds: ["kernel"]},
    {label: "transfer", colour: "transfer", kinds: TRANSFER_KINDS},
    {label: "wait", colour: "wall", kinds: ["wait"]},
    {label: "allocate or release", colour: "host-2", kinds: ["allocate", "release"]},
    {label: "build", colour: "host-4", kinds: ["create_program", "build", "use_program"]},
];

/** @typedef {RepeatEvent & {where: string, text: string, group: {label: string, colour: string}}} DrawnEvent */

/** @param {RepeatEvent} event */
function repeatEventText({kind, name}) {
    return name ?? (kind === "on_device" ? "copy, fill or unmap" : kind === "other" ? "other call" : inWords(kind));
}

/**
 * Returns the host's calls and then the device's commands, each with its lane's name and its colour.
 * @param {StoredLoop} loop @param {TypicalRepeat} repeat @returns {DrawnEvent[]}
 */
function drawnEventsOf({kernels = []}, {calls = [], commands = []}) {
    /** @param {RepeatEvent[]} events @param {RepeatEvent} event @param {string} side @param {string} noun */
    const laneName = (events, {lane}, side, noun) => events.some(each => each.lane > 0) ? `${side}, ${noun} ${lane + 1}` : side;
    const shades = SUBJECT_COLOURS.get("kernel") ?? [];
    /** @param {RepeatEvent} command */
    const groupOf = ({kind, name = ""}) => {
        const rank = kernels.findIndex(kernel => kernel.name === name);
        return kind !== "kernel" ? CALL_GROUPS[1]
            : shades[rank] ? {label: name, colour: shades[rank]} : {label: "other kernels", colour: "power"};
    };
    return [
        ...calls.map(call => ({...call, where: laneName(calls, call, "host", "thread"),
            text: (call.kind === "kernel" ? "launch " : "") + repeatEventText(call),
            group: CALL_GROUPS.find(group => group.kinds.includes(call.kind)) ?? {label: "other calls", colour: "idle"}})),
        ...commands.map(command => ({...command, where: laneName(commands, command, "device", "queue"),
            text: repeatEventText(command), group: groupOf(command)}))];
}

/**
 * An event that reaches past an edge of the picture is cut there. Its tip has its whole length.
 * @param {DrawnEvent} event @param {number} shown
 */
function repeatBar({start_ns: start, ns, text, site, group}, shown) {
    const [left, right] = [start, start + ns].map(time => 100 * Math.min(Math.max(time / shown, 0), 1));
    return element("i", {title: dotted(text, amountText(ns, "ns"), site),
                         style: `left: ${left}%; width: ${right - left}%; background: var(--${group.colour})`},
                   right - left >= 7 && element("span", {}, text));
}

/** @param {number} shown */
function repeatAxis(shown) {
    const power = 10 ** Math.floor(Math.log10(shown / 5));
    const step = power * ([1, 2, 5].find(factor => shown / (power * factor) <= 5.5) ?? 10);
    const ticks = Array.from({length: Math.floor(0.94 * shown / step) + 1}, (_, index) => index * step);
    return element("div", {class: "axis"}, ...ticks.map(tick =>
        element("span", {style: `left: ${100 * tick / shown}%`}, tickText(tick, "ns"))));
}

/** @param {StoredLoop} loop */
function repeatPicture(loop) {
    const repeat = loop.typical;
    if (!repeat?.shown_ns) {
        return loop.times_estimated && caption("There is no picture of a repeat, since no typical one was timed whole.");
    }
    const {shown_ns: shown, ns, start_ns: start, calls} = repeat;
    const events = drawnEventsOf(loop, repeat);
    const lanes = [...new Set(events.map(event => event.where))].flatMap(where => [element("span", {}, where),
        element("div", {class: "lane"}, ...events.filter(event => event.where === where).map(event => repeatBar(event, shown)))]);
    const groups = new Map(events.map(({group}) => [`${group.colour} ${group.label}`, group]));
    const listing = () => table(["what", "where", "began at", "took", "site"],
        [...events].sort((a, b) => a.start_ns - b.start_ns).map(event =>
            [event.text, event.where, amountText(event.start_ns, "ns"), amountText(event.ns, "ns"), event.site]));
    return element("div", {id: "repeat"},
        element("div", {class: "lanes", role: "img", "aria-label": "One typical repeat"}, ...lanes, element("span"), repeatAxis(shown)),
        legend([...groups.values()]),
        caption(`This one repeat began at ${amountText(start, "ns")} and took ${amountText(ns, "ns")}. ` +
                "The table is of many, so its times can differ. " +
                (shown < ns ? `It has too many events to keep, so only its first ${amountText(shown, "ns")} are drawn. ` : "") +
                (calls ? "A gap is host code above, and idle time below."
                    : "A gap is idle time. The host's calls were not recorded for it; 'clgauge advise' records them.")),
        folded(`Every event (${countText(events.length)})`, listing));
}
