// The command line of the vendor's tuner: --key=value, read when it is needed.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tools/tune/operations.hpp"

namespace fractile::tune {

// Each reader throws std::invalid_argument, naming the flag and what it takes.
class Flags {
public:
    explicit Flags(const std::vector<std::string>& words);

    bool WantsHelp() const { return wantsHelp_; }
    bool WantsList() const { return wantsList_; }

    std::optional<std::string> Text(const std::string& key);
    int64_t Integer(const std::string& key, int64_t least, int64_t most, int64_t fallback);
    DataType Type(const std::string& key, DataType fallback);
    std::optional<TensorType> Tensor(const std::string& key);
    std::optional<Interval> Sizes(const std::string& key);
    uint32_t ArchitectureVersion();
    std::string KernelFilter();

    // With ".csv" added if it is missing.
    std::optional<std::string> OutputFile();

    // A sentence for each word that is no flag, and for each flag that nothing has read.
    std::vector<std::string> Warnings() const;

private:
    std::map<std::string, std::string> values_;
    std::set<std::string> read_;
    std::vector<std::string> strays_;
    bool wantsHelp_ = false;
    bool wantsList_ = false;
};

std::string Trimmed(std::string_view text);

} // namespace fractile::tune
