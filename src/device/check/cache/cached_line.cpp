// The text of a finding about the data cache.
#include "device/check/cache/cached_line.hpp"

#include "device/memory/global_memory.hpp"
#include "device/report/spelling.hpp"

namespace fractile::check {

std::string NameOfLine(uint64_t address)
{
    const memory::Allocation near = memory::AllocationNear(address).value_or(memory::Allocation{});
    return fmt::format("the {}-byte line at GM byte {} of a {}-byte allocation", kCachedLineBytes, address - near.start,
                       near.bytes);
}

report::Draft CacheHazard::Describe(Severity severity) const
{
    const bool inC = report::IsOfCApi(cached.call) || report::IsOfCApi(other.call);
    const char* flush = inC ? "asc_dcci_single" : "DataCacheCleanAndInvalid";
    const std::string name = NameOfLine(line.address);
    const report::DraftNote written = {other.site, fmt::format("written here{}", whereOther)};
    if (kind == Kind::LostWrite) {
        return {severity,
                FindingKind::Race,
                cached.site,
                report::Say("{}{} stores into {}, which the data cache writes back whole, perhaps over what {} writes "
                            "there",
                            cached.call, whereCached, name, other.call),
                {written,
                 {cached.site,
                  fmt::format("give each writer whole lines, store with {}, or order the two and call {} between them",
                              inC ? "asc_store_dev" : "WriteGmByPassDCache or DataCopyPad", flush)}}};
    }
    if (kind == Kind::UnseenStore) {
        return {severity,
                FindingKind::Race,
                other.site,
                report::Say("{}{} reads from {}, while the value that {} stored there may still be in the data cache",
                            other.call, whereOther, name, cached.call),
                {{cached.site, fmt::format("stored here{}; call {} after it", whereCached, flush)}}};
    }
    return {severity,
            FindingKind::Race,
            cached.site,
            report::Say("{}{} may read an old value from the data cache, which holds {} from before {} wrote there",
                        cached.call, whereCached, name, other.call),
            {{line.fetchSite, "the line was fetched here"},
             written,
             {cached.site, fmt::format("call {} before this read", flush)}}};
}

} // namespace fractile::check
