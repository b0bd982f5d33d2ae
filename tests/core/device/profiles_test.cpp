#include "device/profiles.h"

#include <gtest/gtest.h>

namespace kp {
namespace {

TEST(Profiles, PlainSimIsTheH100) {
    const DeviceInfo* device = findSimulatorProfile("sim");
    ASSERT_EQ(device, &simulatorProfiles().front());
    EXPECT_EQ(device->name, "Simulator (H100 limits)");
    EXPECT_EQ(device->sharedBytesPerBlockOptIn, 227 * 1024);
    EXPECT_EQ(findSimulatorProfile("sim:"), nullptr);
    EXPECT_EQ(findSimulatorProfile("gpu"), nullptr);
}

TEST(Profiles, EachCanHoldItsOwnLargestBlock) {
    ASSERT_GE(simulatorProfiles().size(), 5);
    for (const DeviceInfo& device : simulatorProfiles()) {
        SCOPED_TRACE(device.id);
        EXPECT_EQ(findSimulatorProfile(device.id), &device);
        EXPECT_LE(device.maxThreadsPerBlock, device.threadsPerMultiprocessor);
        EXPECT_LE(device.sharedBytesPerBlock, device.sharedBytesPerBlockOptIn);
        EXPECT_LE(device.sharedBytesPerBlockOptIn, device.sharedBytesPerMultiprocessor);
        EXPECT_LE(device.registersPerBlock, device.registersPerMultiprocessor);
    }
}

} // namespace
} // namespace kp
