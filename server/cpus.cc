#include "server/cpus.h"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iterator>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

namespace vorhalt::server {
namespace {

namespace fs = std::filesystem;

bool NamesCpu(const std::string& list) {
  return ("," + list + ",").find(",cpu,") != std::string::npos;
}

// The path of this process's cgroup. The lines of /proc/self/cgroup are "ID:CONTROLLERS:PATH", and
// the line for cgroup version 2 is the one with no controllers.
std::optional<fs::path> OwnCgroup(const fs::path& root, bool version2) {
  std::ifstream file(root / "proc/self/cgroup");
  std::string id;
  std::string controllers;
  std::string path;
  while (getline(file, id, ':') && getline(file, controllers, ':') && getline(file, path)) {
    if (version2 ? controllers.empty() : NamesCpu(controllers)) return path;
  }
  return std::nullopt;
}

// One cgroup's quota as a number of CPUs. A cgroup without a quota says "max" in version 2, which
// reads as 0 here, and -1 in version 1.
std::optional<double> QuotaIn(const fs::path& folder, bool version2) {
  double quota = 0;
  double period = 0;
  if (version2) {
    std::ifstream(folder / "cpu.max") >> quota >> period;
  } else {
    std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
    std::ifstream(folder / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? std::optional(quota / period) : std::nullopt;
}

}  // namespace

std::optional<double> CpuQuota(const fs::path& root) {
  std::optional<double> tightest;
  std::ifstream mounts(root / "proc/self/mountinfo");
  for (std::string line; getline(mounts, line);) {
    // "ID PARENT DEVICE ROOT MOUNT_POINT OPTIONS [TAG...] - TYPE SOURCE OPTIONS"
    std::istringstream stream(line);
    const std::vector<std::string> words(std::istream_iterator<std::string>(stream), {});
    if (words.size() < 10) continue;
    const std::string& type = words[words.size() - 3];
    const bool version2 = type == "cgroup2";
    if (!version2 && !(type == "cgroup" && NamesCpu(words.back()))) continue;
    const std::optional<fs::path> cgroup = OwnCgroup(root, version2);
    if (!cgroup) continue;

    // The quotas of the cgroup's ancestors apply too, so list every folder from the mount point
    // down to it. The mount point stands for ROOT, which in a container is not the top of the
    // hierarchy.
    std::vector<fs::path> folders = {root / fs::path(words[4]).relative_path()};
    for (const fs::path& name : cgroup->lexically_relative(words[3])) {
      if (name == "..") break;
      folders.push_back(folders.back() / name);
    }
    for (const fs::path& folder : folders) {
      const std::optional<double> quota = QuotaIn(folder, version2);
      if (quota && (!tightest || *quota < *tightest)) tightest = quota;
    }
  }
  return tightest;
}

int UsableCpus(const fs::path& root) {
  cpu_set_t allowed;
  const double cpus = sched_getaffinity(0, sizeof(allowed), &allowed) == 0
                          ? CPU_COUNT(&allowed)
                          : std::max(1.0, 1.0 * std::thread::hardware_concurrency());
  return static_cast<int>(std::min(cpus, std::ceil(CpuQuota(root).value_or(cpus))));
}

}  // namespace vorhalt::server
