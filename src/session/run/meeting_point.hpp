// Owns the files by which the processes of a program find `clgauge run`.
#pragma once

#include "os/mailbox.hpp"
#include "os/mapping.hpp"
#include "os/temporary_folder.hpp"
#include "session/run/roster.hpp"

#include <map>
#include <set>

namespace clgauge::detail {

class MeetingPoint {
public:
    /// Throws `Error`.
    MeetingPoint();
    ~MeetingPoint() { dismiss(); }

    Roster& roster() const { return *reinterpret_cast<Roster*>(roster_.data()); }
    Mailbox& mailbox() { return mailbox_; }

    /// Returns the variables that the program needs in order to be observed.
    std::map<std::string, std::string> environment() const;
    /// Notes the program that we are about to start if it cannot be followed, as the exec hooks do for its children.
    void expect(const std::string& program) const;
    /// Returns a sentence for each program that could not be followed.
    std::set<std::string> unfollowed() const;

    /// Tells the processes that outlive us to record no more. It neither allocates nor locks.
    void dismiss() const;

private:
    std::string offer(const std::string& path);

    TemporaryFolder folder_;
    Mailbox mailbox_;
    Mapping roster_;
    std::string address_;
    std::string library_;
    std::vector<Descriptor> offered_;
};

} // namespace clgauge::detail
