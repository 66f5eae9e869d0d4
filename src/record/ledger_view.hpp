// Gives checked access to a ledger's block, which may be half written or another process's.
#pragma once

#include "os/mapping.hpp"
#include "record/activity.hpp"

namespace clgauge::detail {

/// Each of its functions throws `Error` if the block is damaged.
class LedgerView {
public:
    explicit LedgerView(const Mapping& mapping) : mapping_(mapping) {
        require(header().layout == ledger::Header::current);
    }

    static void require(bool condition);

    template <typename T>
    const T& at(ledger::Ref<T> ref, std::size_t count = 1) const {
        require(ref.offset % alignof(T) == 0 && ref.offset + sizeof(T) * count <= mapping_.size());
        return *reinterpret_cast<const T*>(mapping_.data() + ref.offset);
    }

    const ledger::Header& header() const { return at(ledger::Ref<ledger::Header>{}); }
    std::string text(ledger::Text text) const { return {&at(text.first, text.size), text.size}; }
    DeviceDescription device(ledger::Ref<ledger::Device> ref) const;
    Variant variant(const ledger::Tally& tally) const;

    std::optional<Site> site(StackId id) const;
    SiteCounts sites(const ledger::Tally& tally) const;
    /// Returns a number that the same stack has in every run of the program.
    std::uint64_t fingerprint(StackId id) const;
    bool passes_through(StackId id, std::initializer_list<std::string_view> module_names) const;

private:
    /// The stack's frames point into `modules`.
    Stack stack(StackId id, std::vector<ModuleFile>& modules) const;
    std::string short_text(ledger::Text stored) const { return text({stored.first, std::min(stored.size, 4096U)}); }

    mutable std::map<StackId, std::optional<Site>> sites_;
    const Mapping& mapping_;
};

} // namespace clgauge::detail
