# The comment that opens a header describes that file.
1,/^#pragma once/ s|^//|///|
1 s|^///|/// \\file\n///|
# A comparison says the same everywhere.
s/^ *friend .*operator(==|<=>)\(/\/** Compares all that it holds. *\/ &/
# The words that `describe` has for an enumerator are its comment.
/^constexpr std::string_view describe\(/,/^}/ {
  :whole
  /^ *case .*[:"]$/ {
    N
    s/"\s+"//
    b whole
  }
  /^ *case / {
    s|^ *case ([A-Za-z_:]+):\s+return "(.*)";|/** \\var regbudget::\1\n\u\2. */|
    H
    d
  }
}
# Doxygen reads no header but ours, and must know the scopes in which those specialize templates.
$ {
  G
  a namespace fmt {} namespace std { namespace ranges {} }
}
