#include "record/ledger_view.hpp"

#include "record/library_code.hpp"
#include "record/site_finder.hpp"

namespace clgauge::detail {

void LedgerView::require(bool condition) {
    if (!condition) {
        throw Error{"the record of its OpenCL calls is damaged; the program may have written over it"};
    }
}

DeviceDescription LedgerView::device(ledger::Ref<ledger::Device> ref) const {
    const ledger::Device& device = at(ref);
    return {text(device.name),     text(device.type), text(device.vendor), text(device.version), text(device.driver),
            text(device.platform), device.ordinal,    text(device.pci),    text(device.uuid)};
}

Variant LedgerView::variant(const ledger::Tally& tally) const {
    require(index_of(tally.kind) < command_kind_names.size() && tally.shape.dimensions <= Shape::merged);
    Variant variant{tally.kind, text(tally.region),  command_kind_names[index_of(tally.kind)], {},
                    0,          device(tally.device)};
    if (tally.kernel) {
        const ledger::Kernel& kernel = at(tally.kernel);
        variant.name = text(kernel.name);
        variant.options = text(kernel.options);
        variant.program = kernel.program;
        variant.resources = unpacked(kernel.resources);
    }
    return variant;
}

Stack LedgerView::stack(StackId id, std::vector<ModuleFile>& modules) const {
    if (id == StackId::none) {
        return {};
    }
    const ledger::StoredStack stored = at(ledger::Ref<ledger::StoredStack>{static_cast<std::uint32_t>(id)});
    require(stored.frame_count <= Stack::most_frames);
    const ledger::StoredFrame* const frames = &at(stored.frames, stored.frame_count);
    modules.resize(stored.frame_count);
    Stack stack{{}, {short_text(stored.file), short_text(stored.function), stored.line}};
    for (std::size_t i = 0; i < modules.size(); ++i) {
        const ledger::StoredModule& module = at(frames[i].module);
        modules[i] = {short_text(module.path), short_text(module.identity)};
        stack.frames.push_back({&modules[i], frames[i].address});
    }
    return stack;
}

std::optional<Site> LedgerView::site(StackId id) const {
    const auto [known, is_new] = sites_.try_emplace(id);
    if (std::vector<ModuleFile> modules; is_new) {
        known->second = site_in(stack(id, modules));
    }
    return known->second;
}

SiteCounts LedgerView::sites(const ledger::Tally& tally) const {
    SiteCounts counts;
    for (ledger::Ref<ledger::StackCount> ref = tally.last_stack; ref;) {
        const ledger::StackCount count = at(ref);
        require(count.earlier.offset < ref.offset);
        ref = count.earlier;
        if (const std::optional<Site> found = site(count.stack)) {
            counts.add(*found, {count.seen, count.weight});
        }
    }
    return counts;
}

bool LedgerView::passes_through(StackId id, std::initializer_list<std::string_view> module_names) const {
    std::vector<ModuleFile> modules;
    stack(id, modules);
    return std::any_of(modules.begin(), modules.end(), [&](const ModuleFile& module) {
        return has_any_start(std::string_view{module.path}.substr(module.path.rfind('/') + 1), module_names);
    });
}

std::uint64_t LedgerView::fingerprint(StackId id) const {
    std::vector<ModuleFile> modules;
    const Stack found = stack(id, modules);
    StableHash hash;
    hash.add(found.script.file).add(std::to_string(found.script.line));
    for (const StackFrame& frame : found.frames) {
        hash.add(frame.module->identity).add(std::to_string(frame.address));
    }
    return hash.value();
}

} // namespace clgauge::detail
