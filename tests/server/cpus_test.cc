// On made-up trees of /proc and /sys.
#include "server/cpus.h"

#include <gtest/gtest.h>
#include <sched.h>

#include <thread>

#include "tests/support/folder.h"

namespace vorhalt::test {
namespace {

using server::CpuQuota;
using server::UsableCpus;

constexpr char kVersion2Mount[] =
    "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
    "30 22 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n";

TEST(Cpus, Version2TakesTheTightestQuotaOnTheWayUp) {
  const Folder root;
  root.Write("proc/self/mountinfo", kVersion2Mount);
  root.Write("proc/self/cgroup", "0::/pods/a:b/box\n");
  root.Write("sys/fs/cgroup/pods/a:b/box/cpu.max", "max 100000\n");
  root.Write("sys/fs/cgroup/pods/other/cpu.max", "1000 100000\n");
  EXPECT_EQ(CpuQuota(root.Path()), std::nullopt);
  root.Write("sys/fs/cgroup/pods/a:b/box/cpu.max", "400000 100000\n");
  EXPECT_EQ(CpuQuota(root.Path()), 4);
  root.Write("sys/fs/cgroup/pods/cpu.max", "125000 50000\n");
  EXPECT_EQ(CpuQuota(root.Path()), 2.5);
}

TEST(Cpus, Version2InItsOwnNamespace) {
  const Folder root;
  root.Write("proc/self/mountinfo", kVersion2Mount);
  root.Write("proc/self/cgroup", "0::/\n");
  root.Write("sys/fs/cgroup/cpu.max", "25000 100000\n");
  EXPECT_EQ(CpuQuota(root.Path()), 0.25);
  EXPECT_EQ(UsableCpus(root.Path()), 1);
}

TEST(Cpus, Version1AsDockerMountsIt) {
  const Folder root;
  root.Write("proc/self/mountinfo",
             "40 30 0:31 /other /sys/fs/cgroup/cpuset ro - cgroup cgroup rw,cpuset\n"
             "41 30 0:32 /docker/1f /sys/fs/cgroup/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct\n"
             "42 30 0:33 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw\n");
  root.Write("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/1f/job\n0::/\n");
  root.Write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  root.Write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(CpuQuota(root.Path()), std::nullopt);
  root.Write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "300000\n");
  EXPECT_EQ(CpuQuota(root.Path()), 3);
  root.Write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us", "100000\n");
  root.Write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "150000\n");
  EXPECT_EQ(CpuQuota(root.Path()), 1.5);
}

TEST(Cpus, MissingOrGarbledFilesMeanNoQuota) {
  const Folder root;
  EXPECT_EQ(CpuQuota(root.Path()), std::nullopt);
  root.Write("proc/self/mountinfo", std::string("nonsense\n\n") + kVersion2Mount);
  root.Write("proc/self/cgroup", "0::/\n");
  for (const char* text : {"", "50000", "50000 0", "many few"}) {
    root.Write("sys/fs/cgroup/cpu.max", text);
    EXPECT_EQ(CpuQuota(root.Path()), std::nullopt) << text;
  }
}

TEST(Cpus, AffinityCounts) {
  const Folder root;
  std::thread([&] {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof(one), &one), 0);
    EXPECT_EQ(UsableCpus(root.Path()), 1);
  }).join();
}

}  // namespace
}  // namespace vorhalt::test
