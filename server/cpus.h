// How many CPUs this process can use, which in a container may be fewer than the machine has.
#ifndef VORHALT_SERVER_CPUS_H_
#define VORHALT_SERVER_CPUS_H_

#include <filesystem>
#include <optional>

namespace vorhalt::server {

// The tightest CPU quota on the process's cgroup and those above it, in version 1 or 2, as a number
// of CPUs. /proc and the mounts that it names are looked for under `root`, which tests replace.
std::optional<double> CpuQuota(const std::filesystem::path& root);

// The CPUs that the process may run on, or its quota rounded up if that is less.
int UsableCpus(const std::filesystem::path& root = "/");

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_CPUS_H_
