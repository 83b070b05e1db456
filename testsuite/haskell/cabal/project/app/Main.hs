{-# LANGUAGE CPP, QuasiQuotes, TemplateHaskell #-}
import Data.Version (showVersion)
import GHC.Stats (getRTSStatsEnabled)

import Configured
import Generated
import Lexer
import Parser
import Paths_app
import Splices
import Strict

main :: IO ()
main = do
  putStrLn [reversed|desrever|]
  putStrLn $(let text = show (tripleBoth (Pair 2 0.5)) in [|text|])
  print (tripleBoth (Pair 3 1))
  incrementThroughC 1 >>= print
  chooseBoth >>= print
  print (configured, pollEntryBytes, parseSum (alexScanTokens "1 + 2"))
  putStrLn generated
#if MIN_VERSION_splices(1,2,3)
  putStrLn (showVersion version)
#endif
  getDataFileName "greeting.txt" >>= readFile >>= putStr
  getRTSStatsEnabled >>= print
