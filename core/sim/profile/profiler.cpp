#include "sim/profile/profiler.h"

#include "perf/shared_layout.h"
#include "sim/profile/tally.h"
#include "syntax/text.h"

#include <utility>

namespace kp::sim {

namespace {

using Space = ArrayFacts::Space;

constexpr std::string_view rowTablePrefix = "the row pointers of ";

std::string nameOf(const ArrayFacts& array) {
    switch (array.space) {
    case Space::Buffer: return std::to_string(array.tag);
    case Space::RowTable: return std::string(rowTablePrefix) + std::to_string(array.tag);
    case Space::Heap: return "the heap";
    default: return array.name;
    }
}

/// The counts of all operations and cores, by line.
class Sums {
public:
    void add(const Stretch& stretch, int ownLine, const Tally::StretchCounts& counts) {
        for (const auto& [line, instructions] : stretch.instructions) {
            LineProfile& sum = m_lines[line ? line : ownLine];
            sum.instructions += instructions * counts.warps;
            sum.threadInstructions += instructions * counts.threads;
        }
        if (stretch.endsInBranch) {
            m_lines[ownLine].branches += counts.warps;
            m_lines[ownLine].divergentBranches += counts.divergences;
        }
    }

    void add(const std::string& kernel, int line, const Tally::Requests& requests) {
        const Example& example = requests.example;
        const bool isShared = example.request.isShared;
        LineProfile& sum = m_lines[line];
        (isShared ? sum.sharedRequests : sum.globalRequests) += requests.count;
        (isShared ? sum.sharedWavefronts : sum.globalSectors) += requests.cost;
        (isShared ? sum.idealSharedWavefronts : sum.idealGlobalSectors) += requests.idealCost;
        const std::string array = nameOf(example.array->facts);
        Example& worst = m_examples[{line, example.request.isWrite, array, kernel}];
        if (worst.losesTo(example.rank, example.when)) {
            worst = example;
            worst.request.kernel = kernel;
            worst.request.array = array;
        }
    }

    std::vector<LineProfile> take() {
        for (auto& [key, example] : m_examples)
            m_lines[std::get<int>(key)].examples.push_back(std::move(example.request));
        std::vector<LineProfile> lines;
        for (auto& [line, sum] : m_lines) {
            sum.line = line;
            if (line > 0) // Else it is in a library function that is really called.
                lines.push_back(std::move(sum));
        }
        return lines;
    }

private:
    std::map<int, LineProfile> m_lines;
    std::map<std::tuple<int, bool, std::string, std::string>, Example> m_examples;
};

} // namespace

std::vector<std::int64_t> realStartsOfShared(const Code& code, const ptx::Module& module, const ptx::Function& kernel) {
    std::vector<PlacedVariable> layout = layOutShared(module, kernel);
    std::vector<std::int64_t> starts(code.sharedArrays.size() + 1);
    for (const Array& array : code.sharedArrays) {
        const auto found = std::ranges::find_if(layout, [&](const PlacedVariable& placed) {
            return ptx::sourceName(placed.variable->name) == array.facts.name &&
                   (placed.variable->isExtern || std::cmp_equal(placed.variable->size, array.facts.bytes));
        });
        if (found != layout.end()) {
            starts[array.region] = found->start;
            layout.erase(found);
        }
    }
    return starts;
}

Profiler::Profiler(ptx::Module& module) : m_module(module), m_stretches(writeNotes(module)) {}

Profiler::~Profiler() = default;

void Profiler::observe(Grid& grid) {
    const Code& code = grid.code;
    const auto [place, isNew] = m_kernels.try_emplace(&code);
    OfKernel& kernel = place->second;
    if (isNew) {
        kernel.name = grid.launch.kernel->name;
        kernel.sharedStarts = realStartsOfShared(code, m_module, *m_module.findFunction(grid.launch.kernel->symbol));
    }
    grid.newObserver = [this, &code, &kernel]() -> Observer* {
        const std::lock_guard lock(m_mutex);
        std::unique_ptr<Tally>& tally = kernel.tallies[std::this_thread::get_id()];
        if (!tally)
            tally = std::make_unique<Tally>(code, kernel.sharedStarts);
        return tally.get();
    };
}

std::vector<LineProfile> Profiler::lines() const {
    Sums sums;
    for (const auto& [code, kernel] : m_kernels) {
        for (std::size_t place = 0; place < code->ops.size(); ++place) {
            const Op& op = code->ops[place];
            for (const auto& [thread, tally] : kernel.tallies) {
                const Tally::Counts& counts = tally->counts()[place];
                if (counts.stretch.warps > 0)
                    sums.add(m_stretches[op.immediate], op.detail->line, counts.stretch);
                for (const std::unique_ptr<Tally::Requests>& requests : counts.requests) {
                    if (requests)
                        sums.add(kernel.name, op.detail->line, *requests);
                }
            }
        }
    }
    return sums.take();
}

void nameBuffers(std::vector<LineProfile>& lines, const std::function<std::string(int tag)>& nameOf) {
    for (LineProfile& line : lines) {
        for (WarpRequest& example : line.examples) {
            const std::size_t start = example.array.starts_with(rowTablePrefix) ? rowTablePrefix.size() : 0;
            if (const std::optional<std::int64_t> tag = parseInteger(std::string_view(example.array).substr(start)))
                example.array.replace(start, std::string::npos, nameOf(static_cast<int>(*tag)));
        }
    }
}

} // namespace kp::sim
