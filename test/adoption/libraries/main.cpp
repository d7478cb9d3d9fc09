// Two architectures and two standards in one program.
#include <cstdio>
#include <string>

std::string DescribeNewer();
std::string DescribeOlder();

int main() { std::puts(DescribeNewer() == "201703 3510" && DescribeOlder() == "202002 2201" ? "PASS" : "FAIL"); }
