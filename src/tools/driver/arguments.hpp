// The words of a command line, and how text is split into them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fractile::driver {

using Words = std::vector<std::string>;

void Append(Words& words, const Words& more);

bool IsOneOf(std::string_view word, std::initializer_list<std::string_view> spellings);
bool HasOneOf(const Words& words, std::initializer_list<std::string_view> spellings);

// Splits at each of the separators, and keeps empty parts. An empty text has no part.
Words SplitAt(std::string_view text, const char* separators);

// Splits at white space, with the quotes and backslashes of a shell but none of its expansions.
Words SplitWords(std::string_view text);

// A text from which SplitWords gives these words back, unless one is empty.
std::string JoinWords(const Words& words);

// Puts the words of FILE in the place of each @FILE, as compilers do.
Words ExpandResponseFiles(const Words& words);

} // namespace fractile::driver
