// A happens-before graph, and its whole transitive closure.
#pragma once

#include <cstdint>
#include <vector>

#include <boost/dynamic_bitset.hpp>

namespace fractile::mutation {

class Graph {
public:
    using Node = uint32_t;

    Node Add()
    {
        successors_.emplace_back();
        return successors_.size() - 1;
    }

    // The closure holds only the nodes that are watched.
    void Watch(Node node) { watched_.push_back(node); }

    void Connect(Node earlier, Node later) { successors_[earlier].push_back(later); }

    // False if there is a cycle.
    bool Close()
    {
        std::vector<uint32_t> unfinished(successors_.size());
        for (const std::vector<Node>& successors : successors_) {
            for (const Node successor : successors) {
                ++unfinished[successor];
            }
        }
        column_.resize(successors_.size());
        ancestors_.assign(successors_.size(), boost::dynamic_bitset<>(watched_.size()));
        for (size_t column = 0; column < watched_.size(); ++column) {
            column_[watched_[column]] = column;
            ancestors_[watched_[column]].set(column);
        }
        std::vector<Node> ready;
        for (Node node = 0; node < successors_.size(); ++node) {
            if (unfinished[node] == 0) {
                ready.push_back(node);
            }
        }
        for (size_t next = 0; next < ready.size(); ++next) {
            for (const Node successor : successors_[ready[next]]) {
                ancestors_[successor] |= ancestors_[ready[next]];
                if (--unfinished[successor] == 0) {
                    ready.push_back(successor);
                }
            }
        }
        return ready.size() == successors_.size();
    }

    bool Precedes(Node watched, Node later) const { return ancestors_[later][column_[watched]]; }

private:
    std::vector<std::vector<Node>> successors_;
    std::vector<Node> watched_;
    std::vector<uint32_t> column_;
    std::vector<boost::dynamic_bitset<>> ancestors_;
};

} // namespace fractile::mutation
