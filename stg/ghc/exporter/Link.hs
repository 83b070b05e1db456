-- | Describes a program to the @reprise@ command, which compiles the STG and links it.
--
-- A link plan is two files. @Program.stg@ is the main module. @Program.link@ has the values of
-- @-rtsopts@ and @-with-rtsopts@, and then the linker's inputs, each followed by a NUL.
module Link (writeLinkPlan) where

import Control.Monad (filterM)
import Data.List (isPrefixOf)
import Data.Maybe (fromMaybe)
import System.Directory (doesFileExist)
import System.FilePath ((<.>), (</>))

import GHC.Driver.Session (DynFlags (..), GeneralFlag (..), RtsOptsEnabled (..), gopt, opt_l)
import GHC.Unit.Info (UnitInfo)
import GHC.Utils.CliOption (showOpt)

import Backend (writeText)
import Declaration (programFile)
import Installation
import Version

-- | Returns the path of @Program.link@. @initial@ has GHC's own linker flags, which are left out.
-- @mainFlags@ includes the main module's @OPTIONS_GHC@.
writeLinkPlan :: Installation -> HscEnv -> DynFlags -> DynFlags -> [FilePath] -> FilePath -> IO FilePath
writeLinkPlan installation env initial mainFlags objects directory = do
  libraries <- getLinkedUnits env >>= mapM getUnitInputs . filter (not . isGlobal)
  let flags = hsc_dflags env
      mainModule = if gopt Opt_NoHsMain flags then Nothing else Just (getHomeModule env (getMainModuleName flags))
      inputs = objects ++ map showOpt (ldInputs flags) ++ map ("-L" ++) (libraryPaths flags)
        ++ filter (`notElem` opt_l initial) (opt_l flags) ++ concat libraries
      path = directory </> "Program.link"
  writeText (directory </> "Program.stg") (programFile mainModule)
  writeFile path $ concatMap (++ "\0") $
    showPolicy (rtsOptsEnabled mainFlags) : fromMaybe "" (rtsOpts mainFlags) : inputs
  pure path
  where
    -- The @reprise@ command finds these itself. The runtime's package has no import directory.
    isGlobal = all (\path -> any (`isPrefixOf` path) [hostLibraryDirectory, installDirectory installation]) . getImportDirectories

getUnitInputs :: UnitInfo -> IO [String]
getUnitInputs unit = do
  let directories = getLibraryDirectories unit
  archives <- filterM doesFileExist
    [directory </> ("lib" ++ name) <.> "a" | name <- getHaskellLibraries unit, directory <- directories]
  pure (archives ++ map ("-L" ++) directories ++ getLinkerFlags unit)

showPolicy :: RtsOptsEnabled -> String
showPolicy policy = case policy of
  RtsOptsSafeOnly -> ""
  RtsOptsAll -> "all"
  RtsOptsIgnore -> "ignore"
  RtsOptsIgnoreAll -> "ignoreAll"
  RtsOptsNone -> "none"
