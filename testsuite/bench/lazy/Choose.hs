-- | The command line of a set of programs: NAME SIZE
module Choose (choose) where

import System.Environment (getArgs)
import System.Exit (die)

choose :: [(String, Int -> Integer)] -> IO ()
choose programs = getArgs >>= \arguments -> case arguments of
  [name, size] | Just program <- lookup name programs -> print (program (read size))
  _ -> die ("expected NAME SIZE, where NAME is one of: " ++ unwords (map fst programs))
