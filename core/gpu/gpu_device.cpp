#include "gpu/batch_runner.h"
#include "gpu/context.h"
#include "gpu/gpu.h"
#include "gpu/surveyor.h"

#include <deque>

namespace kp {

namespace gpu {

namespace {

class GpuDevice final : public Device {
public:
    GpuDevice(const DeviceInfo& info, const Program& program, bool checks)
        : m_info(info), m_wantsChecks(checks), m_owned(std::make_unique<Owned>(info, program, checks)) {
        if (m_owned->program.usesHeap())
            stopKeepingContextOf(info);
    }

    ~GpuDevice() override {
        enter();
        // Freeing anything would wait for a kernel that may never end. The process is about to go.
        if (m_isLost)
            static_cast<void>(m_owned.release()); // NOLINT(bugprone-unused-return-value)
    }

    Address allocate(const Allocation& allocation) override { return allocate(allocation, ArrayFacts::Space::Buffer); }

    void release(Address allocation) override {
        enterToChange();
        const auto bytes = static_cast<Address>(m_allocations.at(allocation).bytes());
        Resources& resources = m_owned->resources;
        resources.textures.release(allocation, bytes);
        resources.buffers.erase(allocation);
        auto memory = m_owned->memory.extract(allocation);
        m_allocations.erase(allocation);
        if (CheckedCode* checks = m_owned->program.checks()) {
            checks->emptyArray(allocation);
            holdBack(std::move(memory.mapped()), bytes);
        }
    }

    Address makeRowTable(Address allocation) override {
        const Allocation layout = m_allocations.at(allocation);
        std::vector<Address> rows(layout.rows);
        for (std::int64_t row = 0; row < layout.rows; ++row) {
            rows[row] = allocation + row * layout.pitch * layout.elementBytes;
            if (CheckedCode* checks = m_owned->program.checks())
                checks->addArray(rows[row], {.space = ArrayFacts::Space::Buffer,
                                             .tag = layout.tag,
                                             .bytes = layout.columns * layout.elementBytes,
                                             .elementBytes = layout.elementBytes,
                                             .row = row});
        }
        const Address table =
            allocate({.tag = layout.tag, .elementBytes = sizeof(Address), .columns = layout.rows, .pitch = layout.rows},
                     ArrayFacts::Space::RowTable);
        write(table, std::as_bytes(std::span(rows)));
        return table;
    }

    std::uint64_t makeTexture(Address start, const TextureSettings& settings) override {
        enterToChange();
        const Allocation& layout = settings.shape ? *settings.shape : m_allocations.at(start);
        return textures().make(start, layout, settings, m_info);
    }

    Address variableAddress(const std::string& symbol) override {
        enter();
        return m_owned->program.variable(symbol).address;
    }

    void write(Address address, std::span<const std::byte> bytes) override {
        enterToChange();
        check(driver().memcpyHtoD(address, bytes.data(), bytes.size()), "copying to the GPU");
        textures().noteChange(address, bytes.size());
    }

    void read(Address address, std::span<std::byte> bytes) override {
        enter();
        check(driver().memcpyDtoH(bytes.data(), m_owned->runner.present(address), bytes.size()),
              "copying from the GPU");
    }

    void copy(Address to, Address from, std::size_t bytes) override {
        enterToChange();
        check(driver().memcpyDtoDAsync(to, from, bytes, stream()), "copying on the GPU");
        textures().noteChange(to, bytes);
    }

    void fill(Address address, std::byte value, std::size_t bytes) override {
        enterToChange();
        check(driver().memsetD8Async(address, static_cast<unsigned char>(value), bytes, stream()), "filling memory");
        textures().noteChange(address, bytes);
    }

    void setElementBytes(Address allocation, std::int64_t elementBytes) override {
        m_allocations.at(allocation).setElementBytes(elementBytes);
        if (CheckedCode* checks = m_owned->program.checks())
            checks->setElementBytes(allocation, elementBytes);
    }

    bool setHeapBytes(std::size_t bytes) override {
        enter();
        constexpr int heapLimit = 2;
        stopKeepingContextOf(m_info);
        // Once a kernel has used the heap, its size is fixed.
        std::size_t fixed = 0;
        return driver().ctxSetLimit(heapLimit, bytes) == success ||
               (driver().ctxGetLimit(&fixed, heapLimit) == success && fixed >= bytes);
    }

    void setStackBytes(std::size_t bytes) override {
        enter();
        constexpr int stackLimit = 0;
        stopKeepingContextOf(m_info);
        check(driver().ctxSetLimit(stackLimit, bytes), "making room for the threads' stacks");
    }

    bool survey(Address address, const BufferLayout& layout, const Survey& survey, SurveyResult& result) override {
        enter();
        return !m_isLost &&
               m_owned->surveyor.survey(m_owned->runner.present(address), layout, survey, result, stream());
    }

    BatchResult execute(std::span<const Step> steps, bool willRepeat, const Supervision& supervision) override {
        enter();
        textures().refreshArrays(stream());
        const bool samples = supervision.notesTouches && startSampling(steps);
        BatchResult result = m_owned->runner.execute(steps, willRepeat, supervision);
        m_isLost |= result.deviceLost;
        if (samples && !m_isLost)
            result.touches = m_owned->program.checks()->endSampling(stream());
        if (!m_isLost)
            textures().writeBack(stream());
        return result;
    }

    std::vector<std::string> gaps() const override {
        if (m_wantsChecks && !m_owned->program.checks())
            return {"the driver refused the code with checks, so the GPU ran the kernels without them"};
        return {};
    }

private:
    struct Owned {
        Owned(const DeviceInfo& info, const Program& compiled, bool checks)
            : context(enterContextOf(info)), program(compiled, info, checks),
              resources{create<Stream>("making a stream", driver().streamCreate, 0)},
              runner(info, program, resources, checks) {}

        std::shared_ptr<ContextTag> context; ///< It must outlive the rest.
        LoadedProgram program;
        std::map<Address, Memory> memory;
        std::deque<std::pair<Memory, std::size_t>> heldBack; ///< Freed memory with its size, the oldest first.
        Resources resources;
        BatchRunner runner;
        Surveyor surveyor;
    };

    /// Reading a sample takes longer than a small launch, and a loop's later turns seldom race if its first do not.
    bool startSampling(std::span<const Step> steps) {
        constexpr int sampledLaunchesOfKernel = 64;
        const auto* launch = steps.size() == 1 ? std::get_if<Launch>(&steps.front()) : nullptr;
        const CheckedCode* checks = m_owned->program.checks();
        if (!launch || !checks || m_sampledLaunches[launch->kernel] == sampledLaunchesOfKernel)
            return false;
        ++m_sampledLaunches[launch->kernel];
        return checks->startSampling(stream());
    }

    /// The driver would give the address out again at once, and a stale pointer would then pass for the new one.
    void holdBack(Memory memory, std::size_t bytes) {
        constexpr std::size_t mostBlocks = 4096;
        auto& heldBack = m_owned->heldBack;
        heldBack.emplace_back(std::move(memory), bytes);
        m_heldBackBytes += bytes;
        for (; heldBack.size() > mostBlocks || std::cmp_greater(m_heldBackBytes, m_info.memoryBytes / 8);
             heldBack.pop_front())
            m_heldBackBytes -= heldBack.front().second;
    }

    Memory takeMemory(std::size_t bytes) {
        try {
            return allocateMemory(bytes);
        } catch (const FindingError&) {
            m_owned->heldBack.clear();
            m_heldBackBytes = 0;
            return allocateMemory(bytes);
        }
    }

    Address allocate(const Allocation& allocation, ArrayFacts::Space space) {
        enterToChange();
        const auto bytes = static_cast<std::size_t>(allocation.bytes());
        // One more byte keeps a pointer to its end from being the start of the next.
        Memory memory = takeMemory(bytes + 1);
        const Address address = memory.get();
        m_owned->memory.emplace(address, std::move(memory));
        check(driver().memsetD8Async(address, 0, bytes, stream()), "clearing memory");
        m_owned->resources.buffers[address] = bytes;
        m_allocations[address] = allocation;
        if (CheckedCode* checks = m_owned->program.checks())
            checks->addArray(address, {.space = space,
                                       .tag = allocation.tag,
                                       .bytes = allocation.bytes(),
                                       .elementBytes = allocation.elementBytes});
        return address;
    }

    /// A context belongs to a thread, and calls may come from any.
    void enter() const { m_driver.ctxSetCurrent(m_owned->context.get()); }
    void enterToChange() {
        enter();
        m_isLost = m_isLost || !m_owned->runner.settle();
    }
    Textures& textures() const { return m_owned->resources.textures; }
    StreamTag* stream() const { return m_owned->resources.stream.get(); }

    const Driver& m_driver = driver();
    DeviceInfo m_info;
    bool m_wantsChecks;
    std::unique_ptr<Owned> m_owned;
    std::map<Address, Allocation> m_allocations;
    std::map<const Kernel*, int> m_sampledLaunches;
    std::size_t m_heldBackBytes = 0;
    bool m_isLost = false;
};

} // namespace

} // namespace gpu

std::unique_ptr<Device> openGpu(const DeviceInfo& info, const Program& program, bool checks) {
    return std::make_unique<gpu::GpuDevice>(info, program, checks);
}

} // namespace kp
