module Sums (main) where

import Control.Monad (unless)
import System.Exit (exitFailure)

import Even
import Lexer
import Parser

main :: IO ()
main = unless (parseSum (alexScanTokens "1 + 20 + 300") == 321 && isEven 10) exitFailure
