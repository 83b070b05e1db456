-- | A compiler with GHC's command line, whose object files hold STG and whose programs run on
-- Reprise. A command that produces neither is delegated to the installed GHC. It adds these flags:
--
-- [@-optreprise=FLAG@] Gives a flag to @reprise build@, which links the program.
-- [@--link-plan=DIRECTORY@] Compiles into the directory and leaves a plan there, instead of linking.
-- [@--verify=DIRECTORY@] Compares each interface with the one there: Note [Installed interfaces].
module Main (main) where

import Control.Monad (when)
import Data.List (isPrefixOf, isSuffixOf, partition, stripPrefix)
import Data.Maybe (listToMaybe, mapMaybe)
import GHC.IO.Encoding (mkTextEncoding, setFileSystemEncoding, setForeignEncoding, setLocaleEncoding)
import GHC.ResponseFile (getArgsWithResponseFiles)
import System.Exit (die)
import System.IO (BufferMode (..), hSetBuffering, hSetEncoding, stderr, stdout)
import System.Posix.Process (executeFile)

import Installation
import Session

main :: IO ()
main = do
  useUtf8
  installation <- findInstallation
  (own, given) <- partition isOwnFlag . dropRuntimeOptions <$> getArgsWithResponseFiles
  let valuesOf prefix = mapMaybe (stripPrefix prefix) own
      database = ["-package-db", getPackageDatabase installation]
      arguments = "-clear-package-db" : database ++ concatMap replaceGlobal given
      replaceGlobal flag = if flag == "-global-package-db" then database else [flag]
      runHost extra = executeFile hostCompiler False (arguments ++ extra) Nothing
  when (all (`elem` given) ["-shared", "-no-hs-main"]) $
    die "Reprise does not build Cabal's foreign libraries; use: reprise build --library"
  if any isHostMode given then runHost []
  else if isSetupScript given then runHost ["-dynamic"]
  else runSession installation Request
    { requestArguments = filter (`notElem` ["--make", "-c"]) arguments
    , isOneShot = "-c" `elem` given && "--make" `notElem` given
    , skipsLink = "-c" `elem` given
    , repriseFlags = valuesOf "-optreprise="
    , planDirectory = listToMaybe (valuesOf "--link-plan=")
    , installedDirectory = listToMaybe (valuesOf "--verify=") }
  where isOwnFlag flag = any (`isPrefixOf` flag) ["-optreprise=", "--link-plan=", "--verify="]

-- | Makes the output independent of the locale.
useUtf8 :: IO ()
useUtf8 = do
  utf8 <- mkTextEncoding "UTF-8//ROUNDTRIP"
  mapM_ ($ utf8) [setFileSystemEncoding, setForeignEncoding, setLocaleEncoding]
  mapM_ (\stream -> hSetEncoding stream utf8 >> hSetBuffering stream LineBuffering) [stdout, stderr]

-- | This program ignores runtime options, since @GHCRTS@ may be meant for the one that it builds.
dropRuntimeOptions :: [String] -> [String]
dropRuntimeOptions arguments = case break (== "+RTS") arguments of
  (before, _ : rest) -> before ++ dropRuntimeOptions (drop 1 (dropWhile (/= "-RTS") rest))
  _ -> arguments

isHostMode :: String -> Bool
isHostMode flag = "--print-" `isPrefixOf` flag || flag `elem` words
  "-? --help -V --version --numeric-version --info --show-options --supported-languages --supported-extensions \
  \--show-packages --show-iface --abi-hash --interactive --run -e -M -E -shared"

-- | Cabal has no flag that marks a custom @Setup.hs@, but always gives its program this name.
isSetupScript :: [String] -> Bool
isSetupScript arguments =
  or [flag == "-o" && "/setup/setup" `isSuffixOf` path | (flag, path) <- zip arguments (drop 1 arguments)]
