import Distribution.Simple
import Strict

main :: IO ()
main = defaultMainWithHooks simpleUserHooks {postConf = \_ _ _ _ -> writeFile "Generated.hs" source}
  where source = "module Generated where generated = " ++ show (show (tripleBoth (Pair 1 1)))
