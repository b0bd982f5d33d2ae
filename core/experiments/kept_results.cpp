#include "experiments/kept_results.h"

#include "inspect/difference.h"
#include "model/wording.h"
#include "platform/format.h"

#include <algorithm>

namespace kp {

bool isInput(const BufferSpec& buffer) {
    return buffer.data || !buffer.file.empty() || (!buffer.init.empty() && buffer.init.expression != "0");
}

std::string problemOf(const Setup& setup, const Report& report) {
    std::string problem;
    for (const BufferResult& result : report.buffers) {
        const BufferLayout& layout = result.layout;
        const BufferSpec* buffer = findNamed(setup.buffers, layout.name);
        if (buffer && isInput(*buffer))
            problem += formatted("{} {} {};", layout.layers(), layout.rows(), layout.columns());
    }
    return problem;
}

std::optional<KeptResults> KeptResults::take(Engine& engine, const Report& report, std::string name) {
    std::int64_t bytes = 0;
    for (const BufferResult& buffer : report.buffers)
        bytes += static_cast<std::int64_t>(buffer.layout.denseBytes());
    if (bytes > availableMemoryBytes() / 2)
        return std::nullopt;
    KeptResults kept;
    kept.m_name = std::move(name);
    for (const BufferResult& buffer : report.buffers)
        kept.m_buffers.emplace_back(engine.reader(buffer.layout, BufferRef::Version::Now));
    return kept;
}

std::optional<KeptResults::Verdict> KeptResults::compare(Engine& engine, const Report& report, const Plan& plan,
                                                         const std::stop_token& stop) const {
    std::vector<std::string> reshaped;
    for (const StoredBuffer& stored : m_buffers) {
        const std::string& name = stored.layout().name;
        const auto own =
            std::ranges::find(report.buffers, name, [](const BufferResult& each) { return each.layout.name; });
        if (own == report.buffers.end() || own->layout.shape != stored.layout().shape ||
            !sameLayout(own->layout.type, stored.layout().type)) {
            reshaped.push_back(name);
            continue;
        }
        const auto planned =
            std::ranges::find(plan.buffers, name, [](const BufferPlan& each) { return each.layout.name; });
        const std::optional<BufferDifference> difference =
            compareBuffers(engine.reader(own->layout, BufferRef::Version::Now), stored.reader(),
                           planned == plan.buffers.end() ? std::nullopt : planned->tolerance, stop);
        if (!difference)
            return std::nullopt;
        if (difference->cellsBeyondTolerance > 0)
            return Verdict{.differs = true,
                           .remark = formatted("{} differs from that of {} in {}, by up to {:.3g}", name, m_name,
                                               counted(difference->cellsBeyondTolerance, "cell"), difference->largest)};
    }
    Verdict verdict{.isPartial = !reshaped.empty(), .remark = "agrees with " + m_name};
    if (verdict.isPartial)
        verdict.remark += formatted("; not compared, for another shape: {}", listOf(reshaped));
    return verdict;
}

} // namespace kp
