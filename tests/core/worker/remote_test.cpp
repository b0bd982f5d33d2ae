#include "formats/data/npy.h"
#include "platform/programs.h"
#include "support/input_error.h"
#include "support/kpad_process.h"
#include "support/ssh_server.h"
#include "support/worker_requests.h"

#include <nlohmann/json.hpp>
#include <ranges>

namespace kp {
namespace {

using namespace requests;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;
using testing::ThrowsMessage;

const RemoteHost lab{"lab"};

RunRequest onLab(std::string_view playground, const RemoteHost& host = lab) {
    RunRequest request = requestFor(playground);
    request.device = host.idOf("sim");
    return request;
}

constexpr std::string_view doubling = R"(__global__ void twice(float* x) { x[threadIdx.x] *= 2; }
//| format = 1
//| values = { turns = 3 }
//| buffers.x = { type = "float", shape = 4, file = "in/x.csv" }
//| launch = [{ kernel = "twice", grid = 1, block = 4, args = ["x"] }]
//| loop = { count = "turns", watch = "x" }
)";

class Remote : public testing::Test {
protected:
    void writeData(std::string_view text) const {
        std::filesystem::create_directory(folder.pathOf("in"));
        folder.write("in/x.csv", text);
    }

    SshServer server;
    ScratchFolder folder;
    std::optional<WorkerClient> client{KPAD_PATH};
};

TEST(DeviceAddress, IsTakenApartAndPutTogether) {
    for (const char* id :
         {"ssh:lab", "ssh:ada@gpu-1.example.edu/gpu:1", "ssh:lab srun", "ssh:lab/sim:t4 srun -p a/b"}) {
        const DeviceAddress address = parseDeviceAddress(id);
        EXPECT_EQ(address.host.value().idOf(address.device), id);
    }
    EXPECT_EQ(parseDeviceAddress("ssh:lab/gpu srun --gres=gpu:1").host, (RemoteHost{"lab", "--gres=gpu:1"}));
    EXPECT_FALSE(parseDeviceAddress("gpu:1").host);
    for (const char* id : {"ssh:", "ssh:-oProxyCommand=x", "ssh:a;b", "ssh:/gpu"})
        EXPECT_THAT([&] { parseDeviceAddress(id); }, isRefusedWith("names no host")) << id;
    EXPECT_THAT([] { parseDeviceAddress("ssh:lab sbatch"); }, isRefusedWith("only srun"));
}

TEST_F(Remote, NeedsAKpadOfItsOwnVersion) {
    EXPECT_THAT([&] { client->devicesAt(lab); }, ThrowsMessage<KpadMissing>(HasSubstr("lab has no kpad")));
    server.addRemoteProgram("kpad", "echo 'Kernelpad 0.0.1, protocol 0'; cat");
    EXPECT_THAT([&] { client->devicesAt(lab); }, ThrowsMessage<KpadMissing>(HasSubstr("lab has Kernelpad 0.0.1")));
    client->copyKpadTo(lab);
    const DeviceInfo device = client->devicesAt(lab, "sim:t4").devices.at(0);
    EXPECT_EQ(device.id, "ssh:lab/sim:t4");
    EXPECT_EQ(device.name, "Simulator (T4 limits) on lab");
}

TEST_F(Remote, FindsAKpadInTheAccountsOwnFolderAndGivesItNoAgent) {
    const std::unique_ptr<ChildProcess> agent = server.startAgent();
    server.addOwnProgram("kpad", R"(echo "Kernelpad with agent [$SSH_AUTH_SOCK], protocol 0"; cat)");
    EXPECT_THAT([&] { client->devicesAt(lab); }, ThrowsMessage<KpadMissing>(HasSubstr("with agent [], protocol 0")));
    const std::string plainLogin = outputOf(ChildProcess("ssh", {"lab", "echo $SSH_AUTH_SOCK"}), {});
    EXPECT_THAT(plainLogin, HasSubstr("agent")) << "the configuration does forward it";
}

TEST_F(Remote, KeepsNoCopyThatCannotRunThere) {
    WorkerClient foreign(folder.write("kpad", "#!/bin/sh\necho \"version GLIBC_9 not found\" >&2; exit 1\n"));
    EXPECT_THAT([&] { foreign.copyKpadTo(lab); }, ThrowsMessage<Unavailable>(HasSubstr("GLIBC_9 not found")));
    EXPECT_THAT([&] { client->devicesAt(lab); }, ThrowsMessage<KpadMissing>(HasSubstr("has no kpad")));
}

TEST_F(Remote, LeavesTheCheckOfHostKeysToSsh) {
    EXPECT_THAT([&] { client->devicesAt({"stranger"}); },
                ThrowsMessage<Unavailable>(HasSubstr("Host key verification failed")));
}

TEST_F(Remote, RunsWithoutNvrtcAndKeepsTheBuffersThere) {
    client->copyKpadTo(lab);
    EXPECT_EQ(client->run(onLab(squares)).output, "caf\xE9\n");
    EXPECT_EQ(client->processId(), 0);
    EXPECT_THAT(client->picture({"out"}, {{.rowLength = 3, .rows = 2, .columns = 3}, 0, 3, 1}).values,
                testing::ElementsAre(4.5, 8.5, 14.5));
    client->save({"out"}, folder.pathOf("out.npy"));
    EXPECT_EQ(readNpy(folder.read("out.npy")).at(5).integer(), 25);
    EXPECT_THAT([&] { client->save({"out"}, folder.pathOf("no/out.npy")); }, isRefusedWith("no/out.npy"));

    WorkerClient second(KPAD_PATH);
    EXPECT_THAT(second.run(onLab(squares)).findings, IsEmpty());
    EXPECT_THAT(server.kpadProcesses("--hub"), SizeIs(1));
}

TEST_F(Remote, GetsDataFilesAndTheirChanges) {
    client->copyKpadTo(lab);
    RunRequest request = onLab(doubling);
    request.folder = folder.path();
    const auto lastCell = [&] {
        EXPECT_THAT(client->run(request).findings, IsEmpty());
        return client->picture({"x"}, {{.rowLength = 4, .rows = 1, .columns = 4}, 0, 4, 1}).values.at(3);
    };
    EXPECT_THAT(client->run(request).findings.at(0).message, HasSubstr(folder.pathOf("in/x.csv")));
    writeData("1,2,3,4\n");
    EXPECT_EQ(lastCell(), 32);
    writeData("1,2,3,10\n");
    EXPECT_EQ(lastCell(), 80);
    request.setup.buffers[0].file = "../x.csv";
    EXPECT_THAT(client->run(request).findings.at(0).message, HasSubstr("outside the playground's folder"));
    client.reset();
    EXPECT_TRUE(server.becomesIdle());
}

TEST_F(Remote, AStopKillsAFrozenWorkerAndSparesTheLogin) {
    client->copyKpadTo(lab);
    client->run(onLab(squares));
    const std::vector<int> hubs = server.kpadProcesses("--hub");
    // Nothing here tells the busy worker from the spare one, so both are frozen. Only the busy one is killed.
    std::vector<int> workers;
    const auto freezeAndStop = [&](const Progress&) {
        if (!workers.empty())
            return;
        workers = server.kpadProcesses();
        std::erase(workers, hubs.at(0));
        for (const int worker : workers)
            ::kill(worker, SIGSTOP);
        client->stop();
    };
    EXPECT_THAT([&] { client->run(onLab(endless), freezeAndStop); }, losesItsWorker(true));
    const auto isAlive = [&](int worker) { return std::ranges::count(server.kpadProcesses(), worker) > 0; };
    EXPECT_TRUE(becomesTrue([&] { return !std::ranges::all_of(workers, isAlive); }));
    for (const int worker : workers | std::views::filter(isAlive))
        ::kill(worker, SIGCONT);
    EXPECT_THAT(client->run(onLab(squares)).findings, IsEmpty());
    EXPECT_EQ(server.kpadProcesses("--hub"), hubs);
}

TEST_F(Remote, ALostConnectionIsAMessageAndTheNextRunConnectsAgain) {
    client->copyKpadTo(lab);
    EXPECT_THAT([&] { client->run(onLab(endless), [&](const Progress&) { server.cutConnections(); }); },
                losesItsWorker(false, "The connection to lab was lost"));
    EXPECT_TRUE(server.becomesIdle());
    EXPECT_THAT([&] { client->cells({"n"}, {}); }, losesItsWorker(false, "The connection to lab was lost"));
    EXPECT_THAT(client->run(onLab(squares)).findings, IsEmpty());
}

// The stand-ins for srun test our side alone. docs/remote.md says what was tried with Slurm itself.
TEST_F(Remote, GoesThroughSrunWithTheUsersOptions) {
    client->copyKpadTo(lab);
    const RemoteHost cluster{"lab", "--gres=gpu:1 --comment 'a b'"};
    EXPECT_THAT([&] { client->devicesAt(cluster); }, ThrowsMessage<Unavailable>(HasSubstr("cannot start srun")));
    server.addRemoteProgram("srun", R"([ "$6" = "a b" ] || exit 1; shift 6; exec "$@")");
    EXPECT_THAT(client->run(onLab(squares, cluster)).findings, IsEmpty());
    client.reset();
    EXPECT_TRUE(server.becomesIdle());
}

TEST_F(Remote, AStopWithdrawsAJobFromTheQueue) {
    client->copyKpadTo(lab);
    server.addRemoteProgram("srun", formatted("trap 'echo yes >{}; exit' TERM; echo 'srun: job 7 queued' >&2;"
                                              "for turn in 1 2 3 4 5 6 7 8 9 10; do for tenth in 1 2 3 4 5 6 7 8 9 10;"
                                              "do sleep 0.3; done; done",
                                              folder.pathOf("withdrawn")));
    client->setOnWaiting([&](const std::string& text) {
        if (text == "srun: job 7 queued")
            client->stop();
    });
    EXPECT_THAT([&] { client->devicesAt({"lab", ""}); }, losesItsWorker(true));
    EXPECT_TRUE(server.becomesIdle());
    EXPECT_EQ(folder.read("withdrawn"), "yes\n");
}

TEST_F(Remote, KpadGivesTheSameFilesAsHere) {
    folder.write("a.cu", doubling);
    writeData("1,2,3,4\n");
    const KpadResult refused = runKpad(folder, "run a.cu --device ssh:lab </dev/null");
    EXPECT_EQ(refused.status, 3);
    EXPECT_THAT(refused.diagnostics, HasSubstr("--copy-kpad"));

    const auto runOn = [&](const std::string& device, const std::string& name) {
        const KpadResult result = runKpad(folder, formatted("run a.cu --copy-kpad --json --device {0} --save x={1}.npy "
                                                            "--save x={1}.gif --plot {1}.csv",
                                                            device, name));
        EXPECT_EQ(result.status, 0) << result.diagnostics;
        return nlohmann::json::parse(result.output);
    };
    EXPECT_EQ(runOn("ssh:lab/sim", "there")["device"]["id"], "ssh:lab/sim:h100");
    runOn("sim", "here");
    for (const std::string extension : {".npy", ".gif", ".csv"})
        EXPECT_EQ(folder.read("there" + extension), folder.read("here" + extension)) << extension;

    for (const char* command :
         {"compare a.cu", "sweep a.cu --over turns=3,1+2", "run a.cu a.cu", "check a.cu", "devices"})
        EXPECT_EQ(runKpad(folder, formatted("{} --device ssh:lab/sim", command)).status, 0) << command;
    EXPECT_THAT(runKpad(folder, "run a.cu --device ssh:lab/gpu:99").diagnostics, HasSubstr("On lab: "));
    EXPECT_TRUE(server.becomesIdle());
}

TEST_F(Remote, NothingOutlivesAKilledKpad) {
    client->copyKpadTo(lab);
    const ChildProcess kpad(KPAD_PATH, {"run", folder.write("a.cu", endless), "--device", "ssh:lab/sim"});
    // The hub, the worker, and the spare that comes with a run.
    while (server.kpadProcesses().size() < 3)
        ASSERT_FALSE(kpad.waitForEnd(std::chrono::milliseconds(10)));
    kpad.kill();
    EXPECT_TRUE(server.becomesIdle());
}

} // namespace
} // namespace kp
