#include "model/finding_limit.h"

#include "model/wording.h"
#include "platform/format.h"

#include <algorithm>

namespace kp {

void limitFindings(std::vector<Finding>& findings) {
    if (findings.size() <= maxFindings)
        return;
    constexpr auto room = static_cast<std::ptrdiff_t>(maxFindings) - 1;
    std::ptrdiff_t errors = std::min(room, std::ranges::count(findings, Severity::Error, &Finding::severity));
    std::ptrdiff_t warnings = room - errors;
    Finding rest{.kind = findings.back().kind,
                 .severity = Severity::Warning,
                 .message = formatted("{} more findings are not shown", withCommas(std::ssize(findings) - room))};
    std::vector<Finding> kept;
    for (Finding& finding : findings) {
        if ((finding.severity == Severity::Error ? errors : warnings)-- > 0)
            kept.push_back(std::move(finding));
    }
    kept.push_back(std::move(rest));
    findings = std::move(kept);
}

} // namespace kp
