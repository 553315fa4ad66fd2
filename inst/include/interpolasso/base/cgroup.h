// The memory limit of this process's Linux control group, as Docker, systemd and Slurm set it.
// /proc/self/cgroup names the group, and /proc/self/mountinfo tells where its files are.
#ifndef INTERPOLASSO_BASE_CGROUP_H_
#define INTERPOLASSO_BASE_CGROUP_H_

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <sstream>
#include <string>
#include <vector>

namespace interpolasso::cgroup {

inline constexpr double kNoLimit = std::numeric_limits<double>::infinity();

// None where the file cannot be read.
inline std::vector<std::string> read_lines(const std::string& path) {
  std::ifstream file(path);
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line);) lines.push_back(line);
  return lines;
}

// The number that follows `key` at the start of a line. Version 2 writes "max" for no limit.
inline double read_limit(const std::string& path, const std::string& key = "") {
  for (const std::string& line : read_lines(path)) {
    if (line.rfind(key, 0) != 0) continue;
    const double bytes = std::strtod(line.c_str() + key.size(), nullptr);
    if (bytes > 0) return bytes;
  }
  return kNoLimit;
}

inline bool lists_memory(const std::string& controllers) {
  return ("," + controllers + ",").find(",memory,") != std::string::npos;
}

// A mount shows the hierarchy from the group `top` down. Neither path ends in a slash.
struct Mount {
  std::string top, folder;
  // 0 where the mount has nothing to do with memory.
  int version;
};

// A line of mountinfo has five fields, any number of options, a dash and three more fields.
inline Mount parse_mount(const std::string& line) {
  std::istringstream fields(line);
  std::string skipped, top, folder, type, options;
  fields >> skipped >> skipped >> skipped >> top >> folder;
  while (skipped != "-" && fields) fields >> skipped;
  fields >> type >> skipped >> options;
  const bool first_version = type == "cgroup" && lists_memory(options);
  return {top == "/" ? "" : top, folder, type == "cgroup2" ? 2 : static_cast<int>(first_version)};
}

// A group is bound by the limits of all its ancestors.
inline double nested_limit(const Mount& mount, const std::string& group, const std::string& root) {
  const bool shown = (group + "/").rfind(mount.top + "/", 0) == 0 && group.rfind("/..", 0) != 0;
  if (!shown) return kNoLimit;
  double bytes = kNoLimit;
  for (std::string below = group.substr(mount.top.size());; below.erase(below.rfind('/'))) {
    std::string files = root + mount.folder;
    files.append(below).append("/memory.");
    bytes = std::min(bytes, read_limit(files + (mount.version == 2 ? "max" : "limit_in_bytes")));
    // Version 1 also reports the limit of ancestors that the mount hides.
    if (mount.version == 1) {
      bytes = std::min(bytes, read_limit(files + "stat", "hierarchical_memory_limit "));
    }
    if (below.empty()) return bytes;
  }
}

// In bytes. Every path is read below the folder `root`.
inline double memory_limit(const std::string& root = "") {
  const std::vector<std::string> mounts = read_lines(root + "/proc/self/mountinfo");
  double bytes = kNoLimit;
  // Each line is number:controllers:group, and version 2 lists no controllers.
  for (const std::string& line : read_lines(root + "/proc/self/cgroup")) {
    std::istringstream fields(line);
    std::string number, controllers, group;
    std::getline(std::getline(std::getline(fields, number, ':'), controllers, ':'), group);
    if (group.empty() || !(controllers.empty() || lists_memory(controllers))) continue;
    for (const std::string& described : mounts) {
      if (described.find(" - cgroup") == std::string::npos) continue;
      const Mount mount = parse_mount(described);
      if (mount.version != (controllers.empty() ? 2 : 1)) continue;
      bytes = std::min(bytes, nested_limit(mount, group, root));
    }
  }
  return bytes;
}

}  // namespace interpolasso::cgroup

#endif  // INTERPOLASSO_BASE_CGROUP_H_
