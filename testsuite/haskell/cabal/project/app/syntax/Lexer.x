{
module Lexer (alexScanTokens) where
}
%wrapper "basic"

tokens :-
  $white+ ;
  [0-9]+ { Just . (read :: String -> Int) }
  "+" { const Nothing }
